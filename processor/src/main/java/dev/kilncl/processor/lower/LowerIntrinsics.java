package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.Support;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** Picks the support function for an intrinsic. */
final class LowerIntrinsics {
  private final ProgramBuilder program;
  private final CVectors vectors;

  LowerIntrinsics(ProgramBuilder program) {
    this.program = program;
    this.vectors = new CVectors(program);
  }

  CExpr lower(Expr.Intrinsic node, LowerExpressions in) {
    if (program.turns != null && node.builtin().isCollective()) {
      return program.turns.pick(node, in);
    } else if (node.builtin().readsArray() || node.builtin().writesArray()) {
      return vectors.toRecord(
          node.type(),
          node.builtin().kind() == Builtin.Kind.TILE ? tile(node, in) : access(node, in));
    }
    List<CExpr> operands = in.lower(node.operands());
    return switch (node.builtin()) {
      case FENCE -> call("kiln_fence", operands);
      case HAS_FAULTED -> new CExpr.Postfix(CExpr.atom(in.fault()), "->site");
      case LAUNCH_HAS_FAULTED -> call("kiln_launch_has_faulted", List.of(CExpr.atom(in.fault())));
      case CHECKPOINT -> {
        operands.add(0, CExpr.atom(in.fault()));
        yield collective("kiln_checkpoint", operands, in);
      }
      case MULTIPLY_ADD -> {
        for (int i = 0; i < operands.size(); i++) {
          operands.set(i, vectors.fromRecord(node.operands().get(i).type(), operands.get(i)));
        }
        yield vectors.toRecord(node.type(), collective("kiln_multiply_add", operands, in));
      }
      default -> team(node, operands.subList(1, operands.size()), in);
    };
  }

  static Reducer reducer(Expr.Intrinsic fold) {
    return Reducer.ofOrdinal((int) ((Expr.Constant) fold.operands().get(1)).bits()).orElseThrow();
  }

  private static String name(Expr.Intrinsic node) {
    return node.builtin().name().toLowerCase(Locale.ROOT);
  }

  private CExpr team(Expr.Intrinsic node, List<CExpr> operands, LowerExpressions in) {
    boolean isShuffle = node.builtin() == Builtin.BROADCAST && node.isOnSubGroup();
    String function =
        (node.isOnSubGroup() ? "kiln_sub_group_" : "kiln_group_")
            + (isShuffle ? "shuffle" : name(node));
    if (node.builtin() == Builtin.BARRIER) {
      return call(function, operands);
    } else if (node.builtin().folds()) {
      operands.set(0, CExpr.atom("KILN_" + reducer(node)));
    }
    return collective(
        Support.offers(function) ? function : function + "_" + node.type(), operands, in);
  }

  /** Reads or writes an array. Of a tile it reads what this work-item hands to the others. */
  CExpr access(Expr.Intrinsic node, LowerExpressions in) {
    List<CExpr> operands = in.lower(node.operands());
    ArrayType type = (ArrayType) node.operands().get(0).type();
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

  private CExpr tile(Expr.Intrinsic node, LowerExpressions in) {
    CExpr byColumn = CExpr.atom(node.builtin() == Builtin.LOAD_RIGHT);
    Expr array = node.operands().get(0);
    Expr index = node.operands().get(1);
    return ((ArrayType) array.type()).isShared()
        ? collective(
            "kiln_load_tile",
            List.of(
                in.lower(array).member("data"),
                in.lower(index),
                in.lower(node.operands().get(3)),
                byColumn),
            in)
        : collective("kiln_spread_tile", List.of(access(node, in), byColumn), in);
  }

  private CExpr collective(String function, List<CExpr> operands, LowerExpressions in) {
    List<CExpr> arguments = new ArrayList<>(operands);
    arguments.add(CExpr.atom(in.scratch()));
    return call(function, arguments);
  }

  private CExpr call(String function, List<CExpr> arguments) {
    return new CExpr.Invoke(program.support.use(function), List.copyOf(arguments));
  }
}
