package dev.kilncl.processor.tile;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.nest.LaneLoops;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.prove.Plan;
import java.util.List;
import java.util.Map;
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
public final class InterchangeLoops {
  private InterchangeLoops() {}

  /** Returns null if the lanes share no loop. */
  public static Plan.@Nullable Version run(LoopNest nest, boolean areNeighbours) {
    Locals locals = new Locals(nest.kernel());
    StripLanes lanes = new StripLanes(locals);
    Expr index = op(new Expr.Read(nest.index()), ADD, lanes.lane());
    Stmt body = new Substitution(Map.of(nest.index(), index)).statement(nest.body());
    LaneLoops loops = new LaneLoops(body, nest.program(), lanes, locals);
    int widest = StripLanes.widest(loops);
    if (widest == 0 || !loops.isInterchanged()) {
      return null;
    }
    return lanes.version(nest, List.of(), loops, areNeighbours ? widest : StripLanes.ACROSS_ROWS);
  }
}
