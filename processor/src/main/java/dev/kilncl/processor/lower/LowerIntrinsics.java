package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.Support;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** Spells intrinsics. By default one is the support function {@code kiln_} and its name. */
final class LowerIntrinsics {
  private final ProgramBuilder program;
  private final CVectors vectors;

  LowerIntrinsics(ProgramBuilder program) {
    this.program = program;
    this.vectors = new CVectors(program);
  }

  CExpr lower(Expr.Intrinsic node, LowerExpressions in) {
    Builtin builtin = node.builtin();
    if (builtin == Builtin.STORE
        && node.operands().get(2) instanceof Expr.Intrinsic later
        && later.builtin() == Builtin.LATER
        && later.operands().get(0) instanceof Expr.Intrinsic load
        && load.builtin() == Builtin.LOAD
        && array(node).isShared()
        && array(load).origins().stream().allMatch(Origin.Argument.class::isInstance)) {
      return startCopy(load, node, in);
    }
    List<CExpr> operands = in.lower(node.operands());
    if (builtin.readsArray() || builtin.writesArray()) {
      return vectors.toRecord(
          node.type(),
          builtin.kind() == Builtin.Kind.TILE ? tile(node, operands) : access(node, operands));
    } else if (builtin.kind() == Builtin.Kind.TEAM) {
      return team(node, operands.subList(1, operands.size()));
    } else if (builtin.kind() == Builtin.Kind.TURN) {
      return vectors.toRecord(node.type(), inTurn(node, asVectors(node, operands)));
    }
    return switch (builtin) {
      case HAS_FAULTED -> in.faultSite();
      case LAUNCH_HAS_FAULTED, CHECKPOINT, SUB_GROUP_CHECKPOINT -> {
        operands.add(0, in.fault());
        yield call("kiln_" + name(node), operands);
      }
      case LATER -> operands.get(0);
      case MULTIPLY_ADD, SPREAD_TILE ->
          vectors.toRecord(node.type(), call(onTiles(node), asVectors(node, operands)));
      case LOAD_IN_RUN, STORE_IN_RUN -> {
        Type element = ((ArrayType) node.operands().get(0).type()).element();
        operands.set(0, operands.get(0).member("data").op("+", operands.remove(1)));
        yield call("kiln_" + name(node) + "_" + element, operands);
      }
      case OFFSET -> operands.get(0).op("+", operands.get(1));
      case GET_GLOBAL_ID, GET_GLOBAL_SIZE, GET_LOCAL_ID, GET_GROUP_ID ->
          new CExpr.Invoke(name(node), operands).cast(program.types.name(node.type()));
      case STRETCHES, TILE_GAP, LOCAL_START ->
          CExpr.atom(program.support.use("kiln_" + name(node)));
      case HAS_SUB_GROUPS -> CExpr.atom("KILN_NATIVE");
      case LOCAL_BARRIER -> CExpr.call("barrier", CExpr.atom("CLK_LOCAL_MEM_FENCE"));
      case NO_FAULT -> new CExpr.Braces(operands);
      default -> call("kiln_" + name(node), operands);
    };
  }

  private static ArrayType array(Expr.Intrinsic access) {
    return (ArrayType) access.operands().get(0).type();
  }

  private CExpr startCopy(Expr.Intrinsic load, Expr.Intrinsic store, LowerExpressions in) {
    List<CExpr> from = in.lower(load.operands());
    List<CExpr> to = in.lower(store.operands().subList(0, 2));
    CExpr isAligned = CExpr.atom(((Expr.Constant) load.operands().get(2)).bits() != 0);
    return call(
        "kiln_start_copy_" + array(load).element(),
        List.of(
            from.get(0).member("data"),
            from.get(1),
            to.get(0).member("data"),
            to.get(1),
            isAligned));
  }

  private static String onTiles(Expr.Intrinsic node) {
    boolean ofDoubles = node.operands().get(0).type().parts().anyMatch(Primitive.DOUBLE::equals);
    return "kiln_" + name(node) + (ofDoubles ? "_double" : "");
  }

  private List<CExpr> asVectors(Expr.Intrinsic node, List<CExpr> operands) {
    for (int i = 0; i < operands.size(); i++) {
      operands.set(i, vectors.fromRecord(node.operands().get(i).type(), operands.get(i)));
    }
    return operands;
  }

  private static CExpr reducer(Expr ordinal) {
    return CExpr.atom(
        "KILN_" + Reducer.ofOrdinal((int) ((Expr.Constant) ordinal).bits()).orElseThrow());
  }

  private static String name(Expr.Intrinsic node) {
    return node.builtin().name().toLowerCase(Locale.ROOT);
  }

  private CExpr team(Expr.Intrinsic node, List<CExpr> operands) {
    boolean isShuffle = node.builtin() == Builtin.BROADCAST && node.isOnSubGroup();
    String function =
        (node.isOnSubGroup() ? "kiln_sub_group_" : "kiln_group_")
            + (isShuffle ? "shuffle" : name(node));
    if (node.builtin().folds()) {
      operands.set(0, reducer(node.operands().get(1)));
    }
    return call(Support.offers(function) ? function : function + "_" + node.type(), operands);
  }

  private CExpr inTurn(Expr.Intrinsic node, List<CExpr> operands) {
    return switch (node.builtin()) {
      case POST -> call("kiln_post_" + slot(node.operands().get(0).type()), operands);
      case POST_TILE, POST_FACTORS -> call(onTiles(node), operands);
      case PICK -> pick("kiln_pick_" + slot(node.type()), 1, operands);
      case PICK_TILE, PICK_SUMS -> pick(onTiles(node), DeviceTypes.TILE_SLOTS, operands);
      default -> {
        operands.set(0, reducer(node.operands().get(0)));
        operands.add(0, CExpr.atom(node.builtin().name().replace("PICK_", "KILN_")));
        yield pick("kiln_pick_folded_" + slot(node.type()), 1, operands);
      }
    };
  }

  private static Type slot(Type type) {
    return type == Primitive.BOOLEAN ? Primitive.INT : type;
  }

  /** Picks from the copy that the first work-item makes of so many rows of slots. */
  private CExpr pick(String function, int rows, List<CExpr> operands) {
    int last = operands.size() - 1;
    operands.set(
        last,
        call(
            "kiln_settled", List.of(CExpr.atom(rows), operands.get(last - 1), operands.get(last))));
    return call(function, operands);
  }

  /** Reads or writes an array. Of a tile it reads what this work-item hands to the others. */
  private CExpr access(Expr.Intrinsic node, List<CExpr> operands) {
    ArrayType type = array(node);
    Primitive element = (Primitive) type.element();
    CExpr index = operands.get(1);
    List<CExpr> values = operands.subList(2, operands.size());
    BiFunction<String, CExpr, CExpr> action =
        switch (node.builtin()) {
          case LOAD, LOAD_LEFT, LOAD_RIGHT ->
              (space, data) ->
                  CExpr.call(vectors.load(node.type(), space, element), data, index, values.get(0));
          case STORE ->
              (space, data) -> {
                Type vector = node.operands().get(2).type();
                return CExpr.call(
                    vectors.store(vector, space, element),
                    data,
                    index,
                    values.get(1),
                    vectors.fromRecord(vector, values.get(0)));
              };

          default ->
              (space, data) -> {
                List<CExpr> arguments = new ArrayList<>(values);
                arguments.add(0, data.op("+", index));
                return call("kiln_atomic_" + name(node) + "_" + space + "_" + element, arguments);
              };
        };
    return program.arrays.inItsSpace(type, operands.get(0), node.builtin().writesArray(), action);
  }

  private CExpr tile(Expr.Intrinsic node, List<CExpr> operands) {
    CExpr byColumn = CExpr.atom(node.builtin() == Builtin.LOAD_RIGHT);
    CExpr scratch = operands.get(4);
    return array(node).isShared()
        ? call(
            "kiln_load_tile",
            List.of(
                operands.get(0).member("data"),
                operands.get(1),
                operands.get(3),
                byColumn,
                scratch))
        : call("kiln_spread_tile", List.of(access(node, operands), byColumn, scratch));
  }

  private CExpr call(String function, List<CExpr> arguments) {
    return new CExpr.Invoke(program.support.use(function), List.copyOf(arguments));
  }
}
