package dev.kilncl.processor.schedule;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes the function in which a {@link Team} runs one index, so that a GPU loads whole lines along
 * a row, and has enough loads in flight down few columns.
 *
 * <p>Each lane runs all that is outside the shared loops for itself, and only the first stores. The
 * function takes the kernel's parameters, whether the team has an index, the team's three numbers,
 * the four parameters of any {@link Phases}, and its memory.
 */
final class ShareLoops extends Predication {
  private static final int MAX_DEPTH = 64;
  private static final int MIN_DEPTH = 4;
  private static final int MOST_LOOPS = 8;

  /** For each work-item. A group then takes about 20 KiB, and a unit holds enough of them. */
  private static final int MAX_STAGED_BYTES = 64;

  /** For each team. */
  private static final int MAX_HANDED_BYTES = 160;

  /** Of a loop's rounds in a chunk together. */
  private static final int MAX_SIZE = 4000;

  private final LoopNest nest;
  private final IdentityHashMap<Stmt.Loop, SharedLoop> shared = new IdentityHashMap<>();
  private final Schedule.Walk walk;
  private final Team team;
  private final KeptRows rows;
  private final @Nullable Phases phases;
  private final Expr.Read isDone;

  // Whether lanes have used written arrays since the last barrier.
  private boolean hasLoaded;
  private boolean hasStored;

  private ShareLoops(LoopNest nest, List<SharedLoop> loops, Schedule.Walk walk, Team team) {
    super(team.locals);
    this.walk = walk;
    this.nest = nest;
    this.team = team;
    loops.forEach(loop -> shared.put(loop.loop(), loop));
    rows = new KeptRows(nest, loops, team);
    phases = Phases.of(nest, loops, team);
    isDone = locals.hold("done", Expr.Constant.TRUE, out);
  }

  /** Returns null if no loop can be shared, or none would gain. */
  static Plan.@Nullable Version run(LoopNest nest, Trace trace) {
    Locals locals = new Locals(nest.kernel());
    List<SharedLoop> loops = new ArrayList<>();
    for (Stmt.Loop candidate : outermost(List.of(nest.body()))) {
      SharedLoop loop = SharedLoop.of(candidate, nest, trace, locals);
      if (loop != null) {
        loops.add(loop);
      }
    }
    List<SharedLoop> segments = new ArrayList<>();
    loops.forEach(loop -> Optional.ofNullable(SegmentLoop.of(loop, nest)).ifPresent(segments::add));
    boolean areSegments = segments.size() == loops.size();
    return run(nest, areSegments ? segments : loops, areSegments, locals);
  }

  private static Plan.@Nullable Version run(
      LoopNest nest, List<SharedLoop> loops, boolean areSegments, Locals locals) {
    int alongRows = loops.stream().mapToInt(loop -> loop.iterations().alongRows()).sum();
    int downColumns = loops.stream().mapToInt(loop -> loop.iterations().downColumns()).sum();
    int depth = alongRows + downColumns == 0 || loops.size() > MOST_LOOPS ? 0 : depth(nest, loops);
    if (depth < MIN_DEPTH || !Speculation.isRepeatable(nest.body())) {
      return null;
    }
    boolean isRow = areSegments || alongRows >= downColumns;
    Runs runs =
        isRow
            ? loops.stream().map(loop -> loop.iterations().runs()).reduce(Runs::and).orElseThrow()
            : Runs.NONE;
    Schedule.Walk walk =
        areSegments
            ? Schedule.Walk.SEGMENTS
            : isRow ? Schedule.Walk.ROW_TEAMS : Schedule.Walk.COLUMN_TEAMS;
    return new ShareLoops(nest, loops, walk, new Team(nest, locals, isRow, runs))
        .version(loops, depth, runs);
  }

  /** The most rounds that a lane has room for, or 0 if the ordered parts need too much. */
  private static int depth(LoopNest nest, List<SharedLoop> loops) {
    Staging staged = new Staging(Origin.Memory.LOCAL, new Locals());
    int depth = MAX_DEPTH;
    int handed = 0;
    for (SharedLoop loop : loops) {
      staged.slots(loop.exchanged());
      depth = Math.min(depth, MAX_SIZE / Nodes.find(Node.class, loop.loop()).size());
      for (Variable variable :
          loop.parts() == null ? Set.<Variable>of() : OrderedLoop.needs(loop, nest)) {
        handed +=
            variable.type() instanceof Primitive ? variable.type().bytes() : MAX_HANDED_BYTES + 1;
      }
    }
    int room = MAX_STAGED_BYTES / Math.max(1, staged.bytes());
    if (handed > MAX_HANDED_BYTES || room == 0) {
      return 0;
    }
    return Integer.highestOneBit(handed > 0 ? Math.min(depth, room) : depth);
  }

  private Plan.@Nullable Version version(List<SharedLoop> loops, int depth, Runs runs) {
    Expr.Read isOwn = team.variable("own", Primitive.BOOLEAN);
    Stmt.Block body = nest.body();
    if (!write(
        body, shared.keySet(), phases == null ? isOwn : Exprs.and(isOwn, phases.takesPart()))) {
      return null;
    }
    if (nest.canFault()) {
      out.add(new Stmt.Return(isDone));
    }
    boolean isOrdered = loops.stream().anyMatch(loop -> loop.parts() != null);
    team.allocate(isOrdered);
    List<Expr.Read> added = new ArrayList<>(List.of(isOwn, team.number, team.lane, team.seat));
    if (phases != null) {
      added.addAll(List.of(phases.phase, phases.part, phases.owner, phases.results));
    }
    Term test = nest.plan().ifDisjoint(nest.fast().test());
    int bytes = 0;
    for (SharedLoop loop : loops) {
      test = team.terms.and(test, loop.iterations().test());
      bytes = Math.max(bytes, loop.iterations().bytes());
    }
    Schedule.Teamwork work =
        new Schedule.Teamwork(
            isOrdered,
            loops.stream().anyMatch(loop -> loop.iterations().rounds() == null),
            rows.longest(),
            phases == null ? 0 : phases.count(),
            phases == null ? 0 : phases.resultCount());
    Schedule schedule =
        Schedule.sized(walk, Schedule.GROUP, 1, new Schedule.Limits(depth, bytes, runs, work));
    return nest.version(schedule, test, added, team.memory, out);
  }

  @Override
  protected void lift(Stmt.Loop node, Expr.Read isOn) {
    SharedLoop loop = requireNonNull(shared.get(node));
    order(node);
    Expr all = loop.rounds(team.terms);
    Expr.Read rounds =
        locals.hold(
            "rounds", Exprs.conditional(isOn, all, new Expr.Constant(all.primitive(), 0)), out);
    BiFunction<List<Stmt>, Expr, List<Stmt>> keeping =
        (code, turn) -> rows.apply(loop, code, turn, isOn, this);
    TeamLoop writer =
        walk == Schedule.Walk.SEGMENTS
            ? new SegmentLoop(loop, team)
            : loop.parts() == null
                ? new FoldedLoop(loop, team, keeping, phases)
                : new OrderedLoop(loop, team, keeping).handing(OrderedLoop.needs(loop, nest));
    Expr hasFailed = writer.write(isOn, rounds, out);
    out.add(when(isOn, List.of(new Stmt.Assign(loop.counter(), loop.counterAt(rounds)))));
    if (loop.canFault()) {
      List<Stmt> givingUp = stop();
      givingUp.add(assign(isDone, Expr.Constant.FALSE));
      out.add(when(hasFailed, givingUp));
    } else if (phases != null) {
      List<Stmt> results = new ArrayList<>();
      loop.folds().keySet().forEach(variable -> results.add(phases.write(loop, variable)));
      List<Stmt> ending =
          new ArrayList<>(List.of(when(Exprs.and(isOn, op(team.lane, EQUAL, 0)), results)));
      ending.addAll(stop());
      out.add(when(phases.endsAfter(loop), ending));
    }
  }

  @Override
  protected Expr condition(Expr condition) {
    order(condition);
    return condition;
  }

  /** Adds a barrier, if code would otherwise meet another lane's earlier use of an array. */
  private void order(Node code) {
    boolean stores = Nodes.any(code, Stmt.Store.class::isInstance);
    boolean loads = loadsWritten(code);
    if ((hasStored && (stores || loads)) || (hasLoaded && stores)) {
      out.add(team.barrier());
      hasStored = false;
      hasLoaded = false;
    }
    hasStored |= stores;
    hasLoaded |= loads;
  }

  private boolean loadsWritten(Node code) {
    return !Collections.disjoint(Speculation.loaded(List.of(code)), nest.plan().use().written());
  }

  @Override
  protected boolean alone(Stmt statement, Expr.Read isOn) {
    order(statement);
    Expr isFirst = op(team.lane, EQUAL, 0);
    Expr mayStore = phases == null ? isFirst : Exprs.and(isFirst, phases.isLast());
    if (Nodes.any(statement, Stmt.Store.class::isInstance) && loadsWritten(statement)) {
      // The other lanes would not know if they load before the first one's store or after it.
      Set<Variable> set = Nodes.assigned(List.of(statement));
      Nodes.find(Stmt.Declare.class, statement).forEach(s -> set.remove(s.variable()));
      out.add(when(Exprs.and(isOn, mayStore), List.of(statement)));
      return set.isEmpty()
          && !Labels.leaves(statement)
          && !Nodes.any(statement, Stmt.Fault.class::isInstance);
    }
    Rewriter firstStores =
        new Rewriter() {
          @Override
          public Stmt statement(Stmt node) {
            return node instanceof Stmt.Store
                ? when(mayStore, List.of(node))
                : super.statement(node);
          }
        };
    List<Stmt> givingUp =
        List.of(assign(isDone, Expr.Constant.FALSE), new Stmt.Break(nest.body().label()));
    Speculation.run(List.of(firstStores.statement(statement)), givingUp)
        .forEach(each -> guard(each, isOn));
    return true;
  }
}
