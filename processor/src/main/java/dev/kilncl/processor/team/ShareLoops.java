package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.Predication;
import dev.kilncl.processor.nest.Speculation;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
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
public final class ShareLoops extends Predication {
  private final LoopNest nest;
  private final TeamLoops loops;
  private final IdentityHashMap<Stmt.Loop, SharedLoop> shared = new IdentityHashMap<>();
  private final Team team;
  private final KeptRows rows;
  private final @Nullable Phases phases;
  private final Expr.Read isDone;

  // Whether lanes have used written arrays since the last barrier.
  private boolean hasLoaded;
  private boolean hasStored;

  private ShareLoops(LoopNest nest, TeamLoops loops, Locals locals) {
    super(locals);
    this.nest = nest;
    this.loops = loops;
    team = new Team(nest, locals, loops.walk() != Schedule.Walk.COLUMN_TEAMS, loops.runs());
    loops.shared().forEach(loop -> shared.put(loop.loop(), loop));
    rows = new KeptRows(nest, loops.shared(), team);
    // Other groups would not hear that a search has ended.
    phases =
        loops.around().isEmpty() && nest.sought().isEmpty()
            ? Phases.of(nest, loops.shared(), team)
            : null;
    isDone = locals.hold("done", Expr.Constant.TRUE, out);
  }

  /**
   * Returns null if no loop can be shared, or none would gain.
   *
   * @param onlyRows whether loops down columns are better off without
   */
  public static Plan.@Nullable Version run(LoopNest nest, Trace trace, boolean onlyRows) {
    Locals locals = new Locals(nest.kernel());
    TeamLoops loops = TeamLoops.of(nest, trace, locals);
    return loops == null || (onlyRows && loops.walk() == Schedule.Walk.COLUMN_TEAMS)
        ? null
        : new ShareLoops(nest, loops, locals).version();
  }

  private Plan.@Nullable Version version() {
    Expr.Read isOwn = team.variable("own", Primitive.BOOLEAN);
    if (!write(
        nest.body(),
        shared.keySet(),
        phases == null ? isOwn : Exprs.and(isOwn, phases.takesPart()))) {
      return null;
    }
    if (nest.canFault()) {
      out.add(new Stmt.Return(isDone));
    }
    team.allocate(loops.isOrdered());
    List<Expr.Read> added = new ArrayList<>(List.of(isOwn, team.number, team.lane, team.seat));
    if (phases != null) {
      added.addAll(List.of(phases.phase, phases.part, phases.owner, phases.results));
    }
    Term rounds = loops.rounds(team.terms);
    Schedule.Teamwork work =
        new Schedule.Teamwork(
            rounds,
            loops.isOrdered(),
            rounds != null && rows.isUsed(),
            phases == null ? 0 : phases.count(),
            phases == null ? 0 : phases.resultCount());
    Schedule.Limits limits = new Schedule.Limits(loops.depth(), loops.bytes(), team.runs, work);
    return nest.version(
        Schedule.sized(loops.walk(), Schedule.GROUP, 1, limits),
        loops.test(),
        added,
        team.memory,
        out);
  }

  @Override
  protected Expr rounds(Stmt.Loop around) {
    return team.terms.passed(
        requireNonNull(requireNonNull(loops.around().get(around)).rounds()), "rounds");
  }

  /** The next round uses the same memory and the same elements. */
  @Override
  protected void endRound() {
    out.add(team.barrier());
    hasStored = false;
    hasLoaded = false;
  }

  @Override
  protected void lift(Stmt.Loop node, Expr.Read isOn) {
    SharedLoop loop = requireNonNull(shared.get(node));
    order(node);
    Expr all = loop.rounds(team.terms);
    Expr.Read rounds =
        locals.hold("rounds", Exprs.conditional(isOn, all, Exprs.zero(all.type())), out);
    BiFunction<List<Stmt>, Expr, List<Stmt>> keeping =
        (code, turn) -> rows.apply(loop, code, turn, isOn, this);
    TeamLoop writer =
        loops.walk() == Schedule.Walk.SEGMENTS
            ? new SegmentLoop(loop, team)
            : loop.parts() == null
                ? new FoldedLoop(loop, team, keeping, phases)
                : new OrderedLoop(loop, team, keeping);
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
    return !Collections.disjoint(ArrayUse.loaded(List.of(code)), nest.plan().use().written());
  }

  @Override
  protected boolean alone(Stmt statement, Expr.Read isOn) {
    order(statement);
    Expr isFirst = op(team.lane, EQUAL, 0);
    Expr mayStore = phases == null ? isFirst : Exprs.and(isFirst, phases.isLast());
    if (Nodes.any(statement, Stmt.Store.class::isInstance) && loadsWritten(statement)) {
      // The other lanes would not know if they load before the first one's store or after it.
      out.add(when(Exprs.and(isOn, mayStore), List.of(statement)));
      return Nodes.carried(List.of(statement)).isEmpty()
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
