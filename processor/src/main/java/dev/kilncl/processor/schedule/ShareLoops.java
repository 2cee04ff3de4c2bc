package dev.kilncl.processor.schedule;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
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
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the function in which a team of work-items runs one index, so that a GPU loads whole lines
 * along a row, and has enough loads in flight down few columns.
 *
 * <p>Each lane runs all that is outside the shared loops for itself, and only the first stores. The
 * conditions around those loops become flags, so that every work-item reaches every barrier. The
 * function takes the kernel's parameters, whether the team has an index, the team's three numbers,
 * and its memory.
 */
final class ShareLoops {
  private static final int MAX_DEPTH = 16;
  private static final int MIN_DEPTH = 4;
  private static final int MOST_LOOPS = 8;

  /** For each work-item. A group then takes about 20 KiB, and a unit holds enough of them. */
  private static final int MAX_STAGED_BYTES = 64;

  /** Each lane repeats what must stay in order, so more would be bound by that. */
  private static final int LANES_IN_ORDER = 8;

  private static final int LANES_OF_FOLDS = 32;

  /** A block or a branch around a shared loop, and whether the team is still in it. */
  private record Scope(@Nullable Label label, Expr.Read isOn) {}

  private final LoopNest nest;
  private final Locals locals;
  private final IdentityHashMap<Stmt, SharedLoop> shared = new IdentityHashMap<>();
  private final List<SharedLoop> inOrder = new ArrayList<>();
  private final List<Scope> scopes = new ArrayList<>();
  private final List<Stmt> out = new ArrayList<>();

  // Whether lanes have used written arrays since the last barrier.
  private boolean hasLoaded;
  private boolean hasStored;

  private ShareLoops(LoopNest nest) {
    this.nest = nest;
    locals = new Locals(nest.kernel());
  }

  /** Returns null if no loop can be shared, or none would gain. */
  static Plan.@Nullable Version run(LoopNest nest, Trace trace) {
    ShareLoops pass = new ShareLoops(nest);
    pass.find(List.of(nest.body()), trace);
    return pass.version();
  }

  private void find(List<Stmt> code, Trace trace) {
    for (Stmt statement : code) {
      if (statement instanceof Stmt.Loop s) {
        SharedLoop loop = SharedLoop.of(s, nest, trace, locals);
        if (loop != null) {
          shared.put(s, loop);
          inOrder.add(loop);
        }
      } else if (statement instanceof Stmt.Block s) {
        find(s.body(), trace);
      } else if (statement instanceof Stmt.If s) {
        find(s.whenTrue(), trace);
        find(s.whenFalse(), trace);
      }
    }
  }

  private Plan.@Nullable Version version() {
    Terms terms = nest.plan().terms();
    Term test = nest.plan().ifDisjoint(nest.fast().test());
    int alongRows = 0;
    int downColumns = 0;
    boolean isOrdered = false;
    Staging needed = new Staging(Origin.Memory.LOCAL, new Locals());
    for (SharedLoop loop : inOrder) {
      test = terms.and(test, loop.iterations().test());
      alongRows += loop.iterations().alongRows();
      downColumns += loop.iterations().downColumns();
      isOrdered |= loop.parts() != null;
      needed.slots(loop.exchanged());
    }
    int depth =
        Math.min(MAX_DEPTH, Integer.highestOneBit(MAX_STAGED_BYTES / Math.max(1, needed.bytes())));
    if (alongRows + downColumns == 0 || depth < MIN_DEPTH || inOrder.size() > MOST_LOOPS) {
      return null;
    }
    TeamLoops team = new TeamLoops(locals, terms, nest.kernel().position(), depth);
    Expr.Read isOwn = new Expr.Read(locals.variable("own", Primitive.BOOLEAN));
    if (!enter(null, isOwn, List.of(nest.body()), team)) {
      return null;
    }
    List<Variable> added = new ArrayList<>();
    Stream.of(isOwn, team.number, team.lane, team.size).forEach(read -> added.add(read.variable()));
    added.addAll(team.memory.parameters());
    Schedule.Walk walk =
        alongRows >= downColumns ? Schedule.Walk.ROW_TEAMS : Schedule.Walk.COLUMN_TEAMS;
    // Without a part in order, memory holds only one value for each work-item.
    Schedule schedule =
        Schedule.of(walk, isOrdered ? LANES_IN_ORDER : LANES_OF_FOLDS, isOrdered ? depth : 1);
    return nest.version(schedule, test, added, Primitive.VOID, out);
  }

  /** Adds the code of a scope, and returns false if a team cannot run it. */
  private boolean enter(@Nullable Label label, Expr condition, List<Stmt> code, TeamLoops team) {
    Expr.Read isOn = locals.hold("on", condition, out);
    scopes.add(new Scope(label, isOn));
    boolean isDone = code.stream().allMatch(statement -> add(statement, isOn, team));
    scopes.remove(scopes.size() - 1);
    return isDone;
  }

  private boolean add(Stmt statement, Expr.Read isOn, TeamLoops team) {
    SharedLoop loop = shared.get(statement);
    if (loop != null) {
      order(statement, team);
      team.share(loop, isOn, out);
      return true;
    } else if (!Nodes.any(statement, shared::containsKey)) {
      return alone(statement, isOn, team);
    } else if (statement instanceof Stmt.Block s) {
      return enter(s.label(), isOn, s.body(), team);
    }
    Stmt.If choice = (Stmt.If) statement;
    order(choice.condition(), team);
    Expr taken = locals.hold("taken", Exprs.and(isOn, choice.condition()), out);
    return enter(null, taken, choice.whenTrue(), team)
        && (choice.whenFalse().isEmpty()
            || enter(null, Exprs.and(isOn, Exprs.not(taken)), choice.whenFalse(), team));
  }

  /** Adds a barrier, if code would otherwise meet another lane's earlier use of an array. */
  private void order(Node code, TeamLoops team) {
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
    Stream<Expr> arrays =
        Nodes.find(Expr.Load.class, code).stream()
            .filter(e -> !(e.type() instanceof ArrayType))
            .map(Expr.Load::array);
    return !Collections.disjoint(ArrayUse.parameters(arrays), nest.plan().use().written());
  }

  /** Adds a statement that each lane runs for itself. */
  private boolean alone(Stmt statement, Expr.Read isOn, TeamLoops team) {
    order(statement, team);
    Expr isFirst = op(team.lane, EQUAL, 0);
    if (statement instanceof Stmt.Line) {
      out.add(statement);
    } else if (statement instanceof Stmt.Declare s) {
      Expr value = s.value();
      boolean isSafe = value == null || Exprs.isLeaf(value);
      out.add(isSafe ? s : new Stmt.Declare(s.variable(), null));
      if (value != null && !isSafe) {
        out.add(when(isOn, List.of(new Stmt.Assign(s.variable(), value))));
      }
    } else if (Nodes.any(statement, Stmt.Store.class::isInstance) && loadsWritten(statement)) {
      // The other lanes would not know if they load before the first one's store or after it.
      Set<Variable> set = Nodes.assigned(List.of(statement));
      Nodes.find(Stmt.Declare.class, statement).forEach(s -> set.remove(s.variable()));
      out.add(when(Exprs.and(isOn, isFirst), List.of(statement)));
      return set.isEmpty() && !Labels.leaves(statement);
    } else {
      Label end = locals.label("part");
      List<Stmt> code = new Predicated(end, isFirst).statements(List.of(statement));
      out.add(when(isOn, Labels.leaves(statement) ? List.of(new Stmt.Block(end, code)) : code));
    }
    return true;
  }

  /** Leaves stores to the first lane, and turns a jump out of scopes into clearing their flags. */
  private final class Predicated extends Rewriter {
    private final Label end;
    private final Expr isFirst;

    Predicated(Label end, Expr isFirst) {
      this.end = end;
      this.isFirst = isFirst;
    }

    @Override
    protected void append(Stmt node, List<Stmt> list) {
      int target = scopes.size() - 1;
      while (target >= 0
          && !(node instanceof Stmt.Break s && s.label().equals(scopes.get(target).label))) {
        target--;
      }
      if (target >= 0) {
        scopes
            .subList(target, scopes.size())
            .forEach(scope -> list.add(assign(scope.isOn, Expr.Constant.FALSE)));
        list.add(new Stmt.Break(end));
      } else {
        list.add(node instanceof Stmt.Store ? when(isFirst, List.of(node)) : statement(node));
      }
    }
  }
}
