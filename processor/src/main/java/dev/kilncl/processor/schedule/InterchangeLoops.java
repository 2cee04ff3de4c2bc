package dev.kilncl.processor.schedule;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the function that runs a strip of neighbouring indices, with a loop over them inside the
 * kernel's own loops. A CPU then walks arrays along their rows, and makes vectors of the inner
 * loop.
 *
 * <p>It takes the kernel's parameters with the strip's first index, then the strip's length, and
 * then memory for each variable that differs between the lanes. Where lanes would take different
 * sides of a guard it cuts the strip short, and returns how many it has run.
 */
final class InterchangeLoops extends Rewriter {
  private final Variable index;
  private final Expr lane;

  private InterchangeLoops(Variable index, Expr lane) {
    this.index = index;
    this.lane = lane;
  }

  /** Returns null if the lanes share no loop. */
  static Plan.@Nullable Version run(LoopNest nest, boolean areNeighbours) {
    Locals locals = new Locals(nest.kernel());
    StripLanes lanes = new StripLanes(locals);
    Stmt body = new InterchangeLoops(nest.index(), lanes.lane()).statement(nest.body());
    LaneLoops loops = new LaneLoops(body, nest.program(), lanes, locals);
    int widest = StripLanes.widest(loops);
    if (widest == 0 || !loops.isInterchanged()) {
      return null;
    }
    List<Stmt> code = new ArrayList<>(loops.code());
    code.add(new Stmt.Return(lanes.count()));
    List<Variable> added = new ArrayList<>(List.of(lanes.count().variable()));
    added.addAll(loops.memory());
    return nest.version(
        Schedule.of(Schedule.Walk.STRIPS, areNeighbours ? widest : StripLanes.ACROSS_ROWS, 1),
        nest.fast().test(),
        added,
        Primitive.INT,
        code);
  }

  @Override
  public Expr expression(Expr node) {
    return Nodes.isRead(node, index) ? op(node, ADD, lane) : super.expression(node);
  }
}
