package dev.kilncl.processor.tile;

import static dev.kilncl.processor.ir.Expr.BuildValue.DEPTH;
import static dev.kilncl.processor.ir.Expr.BuildValue.HEIGHT;
import static dev.kilncl.processor.ir.Expr.BuildValue.WIDTH;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.LESS_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.REMAINDER;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.barrier;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.dependence.Iterations;
import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.CountedLoop;
import dev.kilncl.processor.loop.Loads;
import dev.kilncl.processor.loop.Round;
import dev.kilncl.processor.nest.LaneLoops;
import dev.kilncl.processor.nest.LaneVariance;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.Memory;
import dev.kilncl.processor.nest.Predication;
import dev.kilncl.processor.nest.TileLanes;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes the function in which a group takes a block of indices along two axes, as a matrix product
 * needs. Each work-item has a tile of it in registers. What a loop loads alike for a whole row or a
 * whole column of the block passes through local memory: see {@link Panel}.
 *
 * <p>The function takes the kernel's parameters, with the block's first indices, then the
 * work-item's number, the last index along each of the two axes, and its memory. A lane beyond an
 * edge runs the last index, and stores nothing.
 */
public final class StageBlocks extends Predication {
  private static final int LONGEST_SIDE = 8;
  private static final int SHORTEST_SIDE = 4;
  private static final int MAX_CARRIED_BYTES = 256;
  private static final int MAX_STAGED_BYTES = 32;
  private static final int MAX_LOOP_SIZE = 150;
  private static final int MAX_SIZE = 600;

  /**
   * A loop, and the loads of it that are staged.
   *
   * @param isGuarded whether some indices of a block may skip it while others do not
   */
  private record Staged(
      CountedLoop counted,
      Iterations iterations,
      Map<Expr.Load, Integer> axes,
      boolean isGuarded) {}

  private final LoopNest nest;
  private final IdentityHashMap<Stmt.Loop, Staged> loops;
  private final Memory memory = new Memory();
  private final TileLanes lanes;
  private final Expr.Read item;
  private final List<Panel.Side> sides = new ArrayList<>();
  private final Map<Variable, Expr> indices = new HashMap<>();

  private StageBlocks(LoopNest nest, IdentityHashMap<Stmt.Loop, Staged> loops) {
    super(new Locals(nest.kernel()));
    this.nest = nest;
    this.loops = loops;
    lanes = new TileLanes(locals, WIDTH, HEIGHT, Expr.Constant.of(1), false);
    item = new Expr.Read(locals.variable("item", Primitive.INT));
    Expr isInside = Expr.Constant.TRUE;
    for (int axis = 0; axis < 2; axis++) {
      Expr start =
          op(
              op(item, axis == 0 ? REMAINDER : DIVIDE, Schedule.BLOCK_SIDE),
              MULTIPLY,
              SHORTEST_SIDE);
      Expr distance =
          Schedule.distance(
              axis == 0 ? lanes.across(Expr.Constant.of(1)) : lanes.row,
              Expr.Constant.of(SHORTEST_SIDE),
              Expr.Constant.of(Schedule.BLOCK_SIDE));
      Panel.Side side =
          new Panel.Side(
              nest.index(axis),
              new Expr.Read(locals.variable("last", Primitive.INT)),
              op(axis == 0 ? WIDTH : HEIGHT, MULTIPLY, Schedule.BLOCK_SIDE),
              op(start, ADD, distance));
      sides.add(side);
      Expr own = op(new Expr.Read(side.index()), ADD, side.place());
      isInside = Exprs.and(isInside, op(own, LESS_OR_EQUAL, side.last()));
      indices.put(side.index(), op(own, MIN, side.last()));
    }
    lanes.ownOnlyIf(isInside, nest.plan().use().written());
  }

  /** Returns null for a kernel without such a loop. */
  public static Plan.@Nullable Version run(LoopNest nest, Trace trace) {
    if (nest.plan().axes().size() < 2
        || nest.canFault()
        || nest.program().inlinedSize() > MAX_SIZE
        || (nest.readsWhatItWrites() && !nest.plan().spec().checked())) {
      return null;
    }
    Map<Variable, Integer> masks =
        Map.of(nest.index(0), LaneVariance.ACROSS, nest.index(1), LaneVariance.DOWN);
    LaneVariance variance = new LaneVariance(nest.body(), masks, node -> false, false);
    IdentityHashMap<Stmt.Loop, Staged> loops = new IdentityHashMap<>();
    Term test = nest.plan().ifDisjoint(nest.fast().test());
    int staged = 0;
    int carried = 1;
    for (Stmt.Loop candidate : outermost(List.of(nest.body()))) {
      Staged loop = staged(candidate, nest, trace, variance);
      if (loop != null) {
        loops.put(candidate, loop);
        test = nest.plan().terms().and(test, loop.iterations.test());
        staged += loop.axes.keySet().stream().mapToInt(load -> load.type().bytes()).sum();
        carried =
            Math.max(
                carried,
                Nodes.carried(candidate.body()).stream().mapToInt(v -> v.type().bytes()).sum());
      }
    }
    int most =
        Integer.highestOneBit(Math.min(LONGEST_SIDE * LONGEST_SIDE, MAX_CARRIED_BYTES / carried));
    // A lane beyond an edge loads zeros from written arrays, and a loop might not end on those.
    boolean mayDiverge =
        nest.readsWhatItWrites() && Nodes.find(Stmt.Loop.class, nest.body()).size() > loops.size();
    if (loops.isEmpty()
        || staged > MAX_STAGED_BYTES
        || most < SHORTEST_SIDE * SHORTEST_SIDE
        || mayDiverge) {
      return null;
    }
    Schedule.Limits limits = new Schedule.Limits(most, staged, Runs.NONE, Schedule.Teamwork.NONE);
    return new StageBlocks(nest, loops)
        .version(Schedule.sized(Schedule.Walk.BLOCKS, LONGEST_SIDE, LONGEST_SIDE, limits), test);
  }

  private static @Nullable Staged staged(
      Stmt.Loop loop, LoopNest nest, Trace trace, LaneVariance variance) {
    CountedLoop counted = CountedLoop.of(loop, array -> false);
    Iterations iterations =
        counted == null ? null : Iterations.of(trace, loop, nest.plan().axes().get(0));
    if (counted == null
        || iterations == null
        || iterations.rounds() == null
        || loop.update().size() != 1
        || Nodes.find(Node.class, loop).size() > MAX_LOOP_SIZE
        || Nodes.any(
            loop.body(),
            node ->
                node instanceof Stmt.Loop
                    || node instanceof Stmt.Store
                    || node instanceof Stmt.Continue)
        || !Nodes.carried(loop.body()).stream()
            .allMatch(variable -> variable.type() instanceof Primitive)) {
      return null;
    }
    boolean isGuarded = variance.of(loop) != 0;
    Set<Variable> readable = new HashSet<>(nest.kernel().parameters());
    readable.add(counted.counter.variable());
    Map<Expr.Load, Integer> axes = new LinkedHashMap<>();
    for (Expr.Load load : Loads.certain(loop.body())) {
      List<Expr> address = List.of(load.array(), load.index());
      boolean isAcross = Nodes.reads(address, nest.index(0));
      if (isAcross != Nodes.reads(address, nest.index(1))
          && load.type() instanceof Primitive
          && nest.plan().isInput((ArrayType) load.array().type())
          && Nodes.reads(address, counted.counter.variable())
          && address.stream()
              .allMatch(
                  part ->
                      Loads.isAddress(
                          part, v -> readable.contains(v) || isShared(v, nest, variance)))) {
        axes.put(load, isAcross ? 0 : 1);
      }
    }
    boolean suits =
        axes.containsValue(0)
            && axes.containsValue(1)
            && !(isGuarded && needsGuard(loop, axes.keySet()));
    return suits ? new Staged(counted, iterations, axes, isGuarded) : null;
  }

  /** Whether a variable has one value, which is the same throughout a block. */
  private static boolean isShared(Variable variable, LoopNest nest, LaneVariance variance) {
    return variance.of(variable) == 0
        && !Nodes.assigned(List.of(nest.body())).contains(variable)
        && Nodes.find(Stmt.Loop.class, nest.body()).stream()
            .noneMatch(
                loop ->
                    Nodes.any(
                        loop,
                        node -> node instanceof Stmt.Declare s && s.variable().equals(variable)));
  }

  /** Whether a body could do harm in a lane that is to skip it, although some loads are staged. */
  private static boolean needsGuard(Stmt.Loop loop, Set<Expr.Load> staged) {
    return Nodes.any(
        loop.body(),
        node ->
            node instanceof Expr.Call
                || (node instanceof Expr.Load e && e.isInnermost() && !staged.contains(e))
                || (node instanceof Expr.Operation o
                    && o.operator().divides()
                    && !o.type().isFloating()));
  }

  private Plan.@Nullable Version version(Schedule schedule, Term test) {
    write(nest.body(), loops.keySet(), Expr.Constant.TRUE);
    Stmt all = new Stmt.Block(locals.label("block"), out);
    LaneLoops code = new LaneLoops(all, nest.program(), lanes, locals);
    if (!code.isPossible()) {
      return null;
    }
    memory.addAll(code.memory(), lanes.size());
    return nest.version(
        schedule,
        test,
        List.of(item, sides.get(0).last(), sides.get(1).last()),
        memory,
        code.code());
  }

  @Override
  protected Expr condition(Expr condition) {
    return new Substitution(indices).expression(condition);
  }

  @Override
  protected boolean alone(Stmt statement, Expr.Read isOn) {
    guard(new Substitution(indices).statement(statement), isOn);
    return true;
  }

  @Override
  protected void lift(Stmt.Loop node, Expr.Read isOn) {
    Staged loop = requireNonNull(loops.get(node));
    Terms terms = nest.plan().terms();
    Expr rounds = terms.passed(requireNonNull(loop.iterations.rounds()), "rounds");
    Expr first = terms.passed(requireNonNull(loop.iterations.first()), "first");
    UnaryOperator<Expr> counter =
        round ->
            Exprs.apply(
                ADD, first, Exprs.apply(MULTIPLY, round, Expr.Constant.of(loop.counted.step)));
    if (loop.counted.step == 1) {
      counter = round -> op(first, ADD, round);
    }
    List<Panel> panels = new ArrayList<>();
    for (Map.Entry<Expr.Load, Integer> load : loop.axes.entrySet()) {
      Panel.Rounds over = new Panel.Rounds(loop.counted, rounds, counter, loop.isGuarded);
      panels.add(new Panel(load.getKey(), sides.get(load.getValue()), over, item, locals, memory));
    }
    List<Stmt> restoring = new ArrayList<>();
    for (Variable variable : loop.isGuarded ? Nodes.carried(node.body()) : Set.<Variable>of()) {
      restoring.add(
          new Stmt.Assign(variable, locals.hold(variable.name(), new Expr.Read(variable), out)));
    }
    Expr runs = loop.isGuarded ? Expr.Constant.TRUE : isOn;
    Expr start = Expr.Constant.of(0);
    out.add(when(runs, panels.stream().map(panel -> panel.fetch(start, false)).toList()));
    Expr.Read base = locals.hold("base", start, out);
    // Without a test in the chunks before the last two, an H100 takes an eighth less time.
    for (boolean isWhole : List.of(true, false)) {
      Expr left = op(rounds, SUBTRACT, base);
      List<Stmt> working = new ArrayList<>();
      panels.forEach(panel -> working.add(panel.fetch(op(base, ADD, DEPTH), isWhole)));
      working.add(steps(loop, panels, counter, base, isWhole ? DEPTH : op(left, MIN, DEPTH)));
      List<Stmt> chunk =
          List.of(
              when(runs, panels.stream().map(panel -> panel.stash(base)).toList()),
              barrier(nest.kernel().position()),
              when(runs, working));
      Expr test = op(base, LESS, rounds);
      if (isWhole) {
        test = op(base, LESS_OR_EQUAL, op(rounds, SUBTRACT, op(DEPTH, MULTIPLY, 2)));
      }
      out.add(
          new Stmt.Loop(locals.label("loop"), true, test, chunk, List.of(advance(base, DEPTH))));
    }
    out.add(when(Exprs.not(isOn), restoring));
    out.add(when(isOn, List.of(assign(loop.counted.counter, counter.apply(rounds)))));
  }

  private Stmt steps(
      Staged loop, List<Panel> panels, UnaryOperator<Expr> counter, Expr base, Expr count) {
    Expr.Read step = new Expr.Read(locals.variable("step", Primitive.INT));
    Map<Expr, Expr> staged = new HashMap<>();
    panels.forEach(panel -> staged.put(panel.load, panel.element(base, step)));
    Stmt.Loop node = loop.counted.loop;
    List<Stmt> body = new Substitution(indices).statements(Loads.replace(node.body(), staged));
    Expr value = counter.apply(op(base, ADD, step));
    return counting(
        locals,
        step,
        count,
        Round.copy(node, loop.counted.counter.variable(), value, body, locals));
  }
}
