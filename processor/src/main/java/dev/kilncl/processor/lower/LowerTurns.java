package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.print.CExpr;
import java.util.List;

/** Lowers the collective operations of work-items that {@link TakeTurns take turns}. */
final class LowerTurns {
  private static final CExpr ITEM = CExpr.atom(TakeTurns.ITEM);

  private final ProgramBuilder program;
  private final CVectors vectors;

  LowerTurns(ProgramBuilder program) {
    this.program = program;
    this.vectors = new CVectors(program);
  }

  /** Hands in a work-item's operands, before its pause. */
  CExpr post(Expr.Intrinsic node, LowerExpressions in) {
    CExpr scratch = slots(node, in);
    List<CExpr> operands = in.lower(node.operands());
    return switch (node.builtin()) {
      case LOAD_LEFT, LOAD_RIGHT ->
          call("kiln_post_tile", program.intrinsics.access(node, in), ITEM, scratch);
      case MULTIPLY_ADD ->
          call(
              "kiln_post_factors",
              vector(node, 0, in),
              operands.get(1),
              operands.get(2),
              ITEM,
              scratch);
      default -> call("kiln_post_" + posted(node), value(node, operands, in), ITEM, scratch);
    };
  }

  private static Type posted(Expr.Intrinsic node) {
    return node.builtin() == Builtin.CHECKPOINT ? Primitive.INT : node.type();
  }

  private static CExpr value(Expr.Intrinsic node, List<CExpr> operands, LowerExpressions in) {
    return switch (node.builtin()) {
      case CHECKPOINT -> new CExpr.Postfix(CExpr.atom(in.fault()), "->site");
      case BALLOT -> operands.get(1).cast("uint").op("<<", ITEM.op("&", Teams.SUB_GROUP_SIZE - 1));
      default -> operands.get(node.builtin().folds() ? 2 : 1);
    };
  }

  /** Gives a work-item its result, after its pause. */
  CExpr pick(Expr.Intrinsic node, LowerExpressions in) {
    return switch (node.builtin()) {
      case LOAD_LEFT, LOAD_RIGHT ->
          vectors.toRecord(
              node.type(),
              call(
                  "kiln_pick_tile",
                  CExpr.atom(node.builtin() == Builtin.LOAD_RIGHT),
                  ITEM,
                  settled(node, in)));
      case MULTIPLY_ADD ->
          vectors.toRecord(
              node.type(), call("kiln_pick_sums", vector(node, 3, in), ITEM, settled(node, in)));
      case SHUFFLE, BROADCAST ->
          call(
              "kiln_pick_" + node.type(),
              in.lower(node.operands().get(2)),
              CExpr.atom(!node.isOnSubGroup()),
              ITEM,
              settled(node, in));
      case CHECKPOINT -> folded(node, Builtin.REDUCE, Reducer.OR, false, in);
      case BALLOT -> folded(node, Builtin.REDUCE, Reducer.OR, true, in);
      case COUNT -> folded(node, Builtin.REDUCE, Reducer.SUM, node.isOnSubGroup(), in);
      default ->
          folded(node, node.builtin(), LowerIntrinsics.reducer(node), node.isOnSubGroup(), in);
    };
  }

  private CExpr folded(
      Expr.Intrinsic node,
      Builtin form,
      Reducer reducer,
      boolean isOnSubGroup,
      LowerExpressions in) {
    return call(
        "kiln_pick_folded_" + posted(node),
        CExpr.atom("KILN_" + form),
        CExpr.atom("KILN_" + reducer),
        CExpr.atom(!isOnSubGroup),
        ITEM,
        settled(node, in));
  }

  private CExpr vector(Expr.Intrinsic node, int operand, LowerExpressions in) {
    Expr value = node.operands().get(operand);
    return vectors.fromRecord(value.type(), in.lower(value));
  }

  /**
   * Tiles have rows of their own, so that what one work-item posts never hides another's result.
   */
  private static CExpr slots(Expr.Intrinsic node, LowerExpressions in) {
    CExpr scratch = CExpr.atom(in.scratch());
    return node.builtin().kind() == Builtin.Kind.TILE
        ? scratch.op("+", CExpr.atom("KILN_ITEMS").op("*", 2))
        : scratch;
  }

  private CExpr settled(Expr.Intrinsic node, LowerExpressions in) {
    int rows = node.builtin().kind() == Builtin.Kind.TILE ? GroupNeeds.TILE_SLOTS : 1;
    return call("kiln_settled", CExpr.atom(rows), ITEM, slots(node, in));
  }

  private CExpr call(String function, CExpr... arguments) {
    return CExpr.call(program.support.use(function), arguments);
  }
}
