package dev.kilncl.processor.tile;

import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.counting;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.LaneLoops;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.Memory;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.List;

/** The lanes of a strip: neighbouring indices, by their distance from the first. */
record StripLanes(Expr.Read lane, Expr.Read count, Locals locals) implements LaneLoops.Lanes {
  /** So many rows at once hide the latency of a sum, and still have a cache line each at hand. */
  static final int ACROSS_ROWS = 8;

  private static final int WIDEST = 1024;
  private static final int MAX_KEPT_BYTES = 16 << 10;

  StripLanes(Locals locals) {
    this(
        new Expr.Read(locals.variable("lane", Primitive.INT)),
        new Expr.Read(locals.variable("lanes", Primitive.INT)),
        locals);
  }

  /** How many lanes have room for what they keep, or 0 if the code cannot run as a strip. */
  static int widest(LaneLoops loops) {
    int room = MAX_KEPT_BYTES / Math.max(1, loops.bytesPerLane());
    return !loops.isPossible() || !loops.keepsPrimitives() || room < ACROSS_ROWS
        ? 0
        : Math.min(WIDEST, Integer.highestOneBit(room));
  }

  @Override
  public List<Variable> ids() {
    return List.of(lane.variable());
  }

  @Override
  public Stmt loop(List<Expr.Read> own, List<Stmt> body) {
    return counting(locals, own.get(0), count, body);
  }

  @Override
  public Expr number(List<Expr.Read> own) {
    return own.get(0);
  }

  /** The strip ends there. */
  @Override
  public Stmt parting(Expr own) {
    return assign(count, own);
  }

  /** Makes a version of code that ends with the loops of these lanes. */
  Plan.Version version(LoopNest nest, List<Stmt> first, LaneLoops loops, int width) {
    List<Stmt> code = new ArrayList<>(first);
    code.addAll(loops.code());
    code.add(new Stmt.Return(count));
    Memory memory = new Memory();
    memory.addAll(loops.memory(), Expr.Constant.of(width));
    return nest.version(
        Schedule.of(Schedule.Walk.STRIPS, width, 1),
        nest.fast().test(),
        List.of(count),
        memory,
        code);
  }
}
