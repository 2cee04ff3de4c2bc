package dev.kilncl.processor.schedule;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Shorthand.counting;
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
final class InterchangeLoops extends Rewriter implements LaneLoops.Lanes {
  private static final int WIDEST = 1024;
  private static final int MAX_KEPT_BYTES = 16 << 10;

  /** So many rows at once hide the latency of a sum, and still have a cache line each at hand. */
  private static final int ACROSS_ROWS = 8;

  private final Variable index;
  private final Locals locals;
  private final Variable lane;
  private final Expr.Read count;

  private InterchangeLoops(LoopNest nest) {
    index = nest.index();
    locals = new Locals(nest.kernel());
    lane = locals.variable("lane", Primitive.INT);
    count = new Expr.Read(locals.variable("lanes", Primitive.INT));
  }

  /** Returns null if the lanes share no loop. */
  static Plan.@Nullable Version run(LoopNest nest, boolean areNeighbours) {
    InterchangeLoops strip = new InterchangeLoops(nest);
    LaneLoops loops =
        new LaneLoops(strip.statement(nest.body()), nest.program(), strip, strip.locals);
    int bytes = Math.max(1, loops.bytesPerLane());
    if (!loops.isPossible() || !loops.isInterchanged() || bytes > MAX_KEPT_BYTES / ACROSS_ROWS) {
      return null;
    }
    int width =
        areNeighbours
            ? Math.min(WIDEST, Integer.highestOneBit(MAX_KEPT_BYTES / bytes))
            : ACROSS_ROWS;
    List<Stmt> code = new ArrayList<>(loops.code());
    code.add(new Stmt.Return(strip.count));
    List<Variable> added = new ArrayList<>(List.of(strip.count.variable()));
    added.addAll(loops.memory());
    return nest.version(
        Schedule.of(Schedule.Walk.STRIPS, width, 1),
        nest.fast().test(),
        added,
        Primitive.INT,
        code);
  }

  @Override
  public Expr expression(Expr node) {
    return Nodes.isRead(node, index) ? op(node, ADD, new Expr.Read(lane)) : super.expression(node);
  }

  @Override
  public List<Variable> ids() {
    return List.of(lane);
  }

  @Override
  public Stmt loop(List<Expr.Read> own, List<Stmt> body) {
    return counting(locals, own.get(0), count, body);
  }

  @Override
  public Expr number(List<Expr.Read> own) {
    return own.get(0);
  }

  @Override
  public Expr.Read count() {
    return count;
  }
}
