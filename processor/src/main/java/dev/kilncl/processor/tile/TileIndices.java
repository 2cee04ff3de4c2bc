package dev.kilncl.processor.tile;

import static dev.kilncl.processor.ir.Expr.BuildValue.HEIGHT;
import static dev.kilncl.processor.ir.Expr.BuildValue.WIDTH;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.dependence.Access;
import dev.kilncl.processor.dependence.Iterations;
import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.LaneVariance;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives each work-item a tile of indices, where they would share loads or keep more of them in
 * flight. The runtime chooses its sides.
 */
public final class TileIndices {
  private static final int LONGEST_SIDE = 16;
  private static final int MOST_LANES = 64;

  /** Of all lanes together: the nodes, and the bytes that loops carry in registers. */
  private static final int MAX_SIZE = 32_000;

  private static final int MAX_CARRIED_BYTES = 264;

  /** A larger kernel has enough to do while its loads are in flight. */
  private static final int MAX_STREAMING_SIZE = 600;

  private final LoopNest nest;
  private final Trace trace;
  private final Plan plan;

  private final @Nullable LoopNest stencil;

  private TileIndices(LoopNest nest, Trace trace, @Nullable LoopNest stencil) {
    this.stencil = stencil;
    this.nest = nest;
    this.trace = trace;
    plan = nest.plan();
  }

  /**
   * Returns null if a tile would gain nothing.
   *
   * @param areNeighbours whether in loops neighbouring indices touch elements near each other
   * @param stencil the nest as {@link Interior#prepare} gives it
   */
  public static Plan.@Nullable Version run(
      LoopNest nest, Trace trace, boolean areNeighbours, @Nullable LoopNest stencil) {
    // Lanes that overlap take values that Java never would, and only a check or a proof keeps those
    // in bounds.
    if (!nest.plan().spec().checked() && nest.readsWhatItWrites()) {
      return null;
    }
    TileIndices pass = new TileIndices(nest, trace, stencil);
    Plan.Version sharing = nest.hasLoops() && !nest.canFault() ? pass.sharing(areNeighbours) : null;
    return sharing != null || !areNeighbours ? sharing : pass.streaming();
  }

  private Plan.@Nullable Version sharing(boolean areNeighbours) {
    for (int axes = allAxes(); axes > 0; axes--) {
      LaneVariance lanes = lanes(axes);
      // A store in a loop could hit another lane's element, so none could stay in a register.
      if ((lanes.sharing & axes) == axes
          && lanes.inLoops == 0
          && !lanes.storesInLoop
          && (lanes.inSharedIfs & LaneVariance.ACROSS) == 0) {
        // On a GPU the rows of one work-item would push each other out of the cache.
        boolean suitsGpu = areNeighbours || axes != LaneVariance.ACROSS;
        return version(
            suitsGpu ? Schedule.Walk.TILE : Schedule.Walk.CPU_TILE, axes, lanes, Runs.NONE);
      }
    }
    return null;
  }

  /** A CPU does better with one row, which it turns into vectors, unless that walks a column. */
  private Plan.@Nullable Version streaming() {
    if (Nodes.find(Node.class, nest.body()).size() > MAX_STREAMING_SIZE
        || (nest.hasLoops() && trace.onParameters().stream().allMatch(a -> a.loopDepth() == 0))) {
      return null;
    }
    boolean transposes = plan.hint() == Plan.Hint.PATCHES;
    for (int axes = transposes ? LaneVariance.DOWN : allAxes(); axes > 0; axes--) {
      LaneVariance lanes = lanes(axes);
      if (lanes.inLoops == 0 && lanes.of(nest.body()) == 0) {
        boolean hasRuns = (axes & LaneVariance.ACROSS) != 0;
        return version(
            transposes && axes == LaneVariance.DOWN ? Schedule.Walk.TILE : Schedule.Walk.GPU_TILE,
            axes,
            lanes,
            hasRuns ? Runs.of(trace, plan.axes().get(0)) : Runs.NONE);
      }
    }
    return null;
  }

  private int allAxes() {
    return plan.axes().size() > 1 ? LaneVariance.BOTH : LaneVariance.ACROSS;
  }

  private LaneVariance lanes(int axes) {
    Map<Variable, Integer> masks = new HashMap<>();
    for (int d = 0; d < Math.min(2, plan.axes().size()); d++) {
      masks.put(nest.index(d), axes & (1 << d));
    }
    return new LaneVariance(nest.body(), masks);
  }

  private Plan.@Nullable Version version(
      Schedule.Walk walk, int axes, LaneVariance lanes, Runs runs) {
    int carried = 0;
    for (Variable variable : lanes.carried) {
      carried +=
          lanes.of(variable) == 0 || variable.type() instanceof ArrayType
              ? 0
              : variable.type().bytes();
    }
    long room =
        Math.min(MAX_CARRIED_BYTES / Math.max(1, carried), MAX_SIZE / nest.program().inlinedSize());
    int most = Integer.highestOneBit((int) Math.min(MOST_LANES, room));
    boolean isWide = (axes & LaneVariance.ACROSS) != 0;
    boolean isTall = (axes & LaneVariance.DOWN) != 0;
    Expr one = Expr.Constant.of(1);
    JamIndices jam = null;
    // Clamps and wraps take longer than the loads of narrow elements, but hide behind wider ones.
    if (walk == Schedule.Walk.GPU_TILE
        && isWide
        && runs.longest() == 1
        && stencil != null
        && !stencil.hasLoops()
        && bytes() < Integer.BYTES) {
      jam = new JamIndices(stencil, WIDTH, isTall ? HEIGHT : one, runs, true);
      jam = jam.keepToInterior() ? jam : null;
    }
    LoopNest jammed = jam == null ? nest : requireNonNull(stencil);
    if (jam == null) {
      jam = new JamIndices(nest, isWide ? WIDTH : one, isTall ? HEIGHT : one, runs, true);
      if (walk == Schedule.Walk.GPU_TILE && !nest.hasLoops()) {
        jam.assumeGuards();
      }
    }
    jam.allowOverlap();
    List<Stmt> code = most < 2 ? null : jam.code(runs.longest() > 1);
    if (code == null) {
      return null;
    }
    Schedule.Limits limits = new Schedule.Limits(most, bytes(), runs, Schedule.Teamwork.NONE);
    Schedule schedule =
        Schedule.sized(walk, isWide ? LONGEST_SIDE : 1, isTall ? LONGEST_SIDE : 1, limits);
    return jammed.version(
        schedule, plan.ifDisjoint(nest.fast().test()), jam.added, jam.memory, code);
  }

  /** How many bytes an index loads that its neighbour does not. */
  private int bytes() {
    Map<Integer, Integer> arrays = new HashMap<>();
    for (Access access : trace.onParameters()) {
      Term stride = trace.affine(access).strides().get(plan.axes().get(0));
      if (access.isLoad() && access.array.depth() == 1 && !stride.is(0)) {
        int elements = Iterations.isNear(stride) ? (int) Math.abs(stride.min()) : 1;
        arrays.merge(access.parameter(), elements * access.array.element().bytes(), Math::max);
      }
    }
    return arrays.values().stream().mapToInt(Integer::intValue).sum();
  }
}
