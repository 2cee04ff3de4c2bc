package dev.kilncl.processor.loop;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Check;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the two versions of one loop: a fast one without checks, and the original.
 *
 * <p>An index that is linear in the counter is tested at both ends, before the loop. In a loop that
 * only reads, any other bad index reads element 0 and sets a flag, which needs no branch. If the
 * flag is set at the end, the variables get their old values and the original runs.
 */
final class VersionedLoop {
  /** A wrong bound would delay the exception by no more than so many rounds. */
  private static final long MOST_DEFERRED = 1 << 16;

  private static final long MOST_ROUNDS = 1 << 30;

  private final CountedLoop counted;
  private final Locals locals;
  private final Set<String> impure;
  private final Map<Position, Check.Placement> placements;
  private final Expr.Read first;
  private final Expr.Read last;
  private final Set<Expr> conditions = new LinkedHashSet<>();

  /** Holds what the fast loop's indices are made of, once the conditions are known to be true. */
  private final List<Stmt> prelude = new ArrayList<>();

  private final Map<Linear, Expr> indices = new HashMap<>();

  VersionedLoop(
      CountedLoop counted,
      Locals locals,
      Set<String> impure,
      Map<Position, Check.Placement> placements) {
    this.counted = counted;
    this.locals = locals;
    this.impure = impure;
    this.placements = placements;
    first = new Expr.Read(locals.variable("first", Primitive.INT));
    last = new Expr.Read(locals.variable("last", Primitive.LONG));
  }

  /** Returns false, and writes nothing, if a fast loop would have all of the loop's checks. */
  boolean tryWrite(List<Stmt> out) {
    Stmt.Loop loop = counted.loop;
    List<Stmt> body = new HoistChecks().statements(loop.body());
    Variable missed = null;
    if (mayDefer(body)) {
      missed = locals.variable("missed", Primitive.BOOLEAN);
      body = new DeferChecks(missed).statements(body);
    } else if (conditions.isEmpty()) {
      return false;
    }
    Expr bound = locals.hold("bound", counted.test.right(), out);
    Expr test = Exprs.apply(counted.test.operator(), counted.counter, bound);
    out.add(new Stmt.Declare(first.variable(), counted.counter));
    out.add(new Stmt.Declare(last.variable(), lastValue(bound)));
    Expr next = Linear.fitting(Operator.ADD, counted.counter, Expr.Constant.of(counted.step));
    List<Stmt> update = new ArrayList<>(loop.update());
    update.set(0, new Stmt.Assign(counted.counter.variable(), next));
    Stmt fast = new Stmt.Loop(loop.label(), true, test, body, update);
    fast = new Rename(locals, List.of(), List.of(fast)).statement(fast);
    Stmt original = new Stmt.Loop(loop.label(), true, test, loop.body(), loop.update());
    if (missed == null) {
      prelude.add(fast);
      out.add(new Stmt.If(guard(test, MOST_ROUNDS), prelude, List.of(original)));
    } else {
      out.add(new Stmt.If(guard(test, MOST_DEFERRED), undoable(fast, missed), List.of()));
      // It finds nothing left to do, unless the fast loop did not run or was undone.
      out.add(original);
    }
    return true;
  }

  /** The counter's last value, if the loop runs at all. */
  private Expr lastValue(Expr bound) {
    Expr most =
        Linear.fitting(
            Operator.SUBTRACT, wide(bound), wide(counted.test.operator() == Operator.LESS ? 1 : 0));
    if (counted.step == 1) {
      return most;
    }
    Expr distance = Linear.fitting(Operator.SUBTRACT, most, wide(first));
    return Linear.fitting(
        Operator.SUBTRACT, most, Linear.fitting(Operator.REMAINDER, distance, wide(counted.step)));
  }

  private Expr guard(Expr runs, long mostRounds) {
    List<Expr> all = new ArrayList<>();
    all.add(Exprs.apply(Operator.LESS_OR_EQUAL, last, wide(Integer.MAX_VALUE - counted.step)));
    all.add(
        Exprs.apply(
            Operator.LESS, Linear.fitting(Operator.SUBTRACT, last, wide(first)), wide(mostRounds)));
    all.addAll(conditions);
    return all.stream().reduce(runs, (a, b) -> Exprs.conditional(a, b, Expr.Constant.FALSE));
  }

  private List<Stmt> undoable(Stmt fast, Variable missed) {
    List<Stmt> undo = new ArrayList<>();
    for (Variable variable : counted.assigned) {
      if (!counted.declared.containsKey(variable)) {
        undo.add(new Stmt.Assign(variable, locals.hold("old", new Expr.Read(variable), prelude)));
      }
    }
    prelude.add(new Stmt.Declare(missed, Expr.Constant.FALSE));
    prelude.add(fast);
    prelude.add(new Stmt.If(new Expr.Read(missed), undo, List.of()));
    return prelude;
  }

  /** Whether some loads have checks, and wrong values from them could do no harm. */
  private boolean mayDefer(List<Stmt> body) {
    Set<Label> inner = new HashSet<>();
    boolean hasChecks = false;
    for (Node node : Nodes.find(Node.class, body)) {
      if (node instanceof Expr.Load load && load.check() != null) {
        hasChecks = true;
        if (load.type() instanceof ArrayType || counted.invariant(load.array()) == null) {
          return false;
        }
      } else if (node instanceof Stmt.Block || node instanceof Stmt.Switch) {
        inner.add(Objects.requireNonNull(Labels.of((Stmt) node)));
      } else if (node instanceof Stmt.Store
          || node instanceof Stmt.Return
          || node instanceof Stmt.Fault
          || node instanceof Stmt.Print
          || node instanceof Expr.NonZero
          || node instanceof Expr.Within
          || node instanceof Expr.Intrinsic
          || (node instanceof Expr.Call call && impure.contains(call.function()))
          || (node instanceof Stmt.Break leave && !inner.contains(leave.label()))
          || (node instanceof Stmt.Continue next && !next.label().equals(counted.loop.label()))) {
        return false;
      }
    }
    return hasChecks;
  }

  private static Expr wide(Expr value) {
    return Exprs.convert(value, Primitive.LONG);
  }

  private static Expr wide(long value) {
    return new Expr.Constant(Primitive.LONG, value);
  }

  /** Turns the checks of linear indices into conditions. */
  private final class HoistChecks extends Rewriter {
    @Override
    public Expr expression(Expr node) {
      if (node instanceof Expr.Load e && e.check() != null) {
        Expr index = hoist(e.array(), e.index(), 1, e.check());
        return index == null ? super.expression(node) : new Expr.Load(e.array(), index, null);
      } else if (node instanceof Expr.Within e) {
        Expr index = hoist(e.array(), e.index(), e.span(), e.check());
        return index == null ? super.expression(node) : index;
      }
      return super.expression(node);
    }

    @Override
    public Stmt statement(Stmt node) {
      if (node instanceof Stmt.Store s && s.check() != null) {
        Expr index = hoist(s.array(), s.index(), 1, s.check());
        if (index != null) {
          return new Stmt.Store(s.array(), index, expression(s.value()), null);
        }
      }
      return super.statement(node);
    }

    /** Returns the index for the fast loop, or null if its check stays. */
    private @Nullable Expr hoist(Expr array, Expr index, int span, Position check) {
      Expr fixed = counted.invariant(array);
      Linear linear = fixed == null ? null : counted.linear(index);
      if (fixed == null || linear == null) {
        return null;
      }
      Expr room = Linear.fitting(Operator.SUBTRACT, wide(new Expr.Length(fixed)), wide(span));
      boolean rises = linear.slope() instanceof Expr.Constant slope && slope.bits() >= 0;
      for (Expr end : List.of(first, last)) {
        if (!rises || end == first) {
          conditions.add(Exprs.apply(Operator.LESS_OR_EQUAL, wide(0), linear.exactlyAt(end)));
        }
        if (!rises || end == last) {
          conditions.add(Exprs.apply(Operator.LESS_OR_EQUAL, linear.exactlyAt(end), room));
        }
      }
      placements.put(check, Check.Placement.BEFORE_LOOP);
      return index instanceof Expr.Operation
          ? indices.computeIfAbsent(linear, this::withoutWrapping)
          : index;
    }

    /** Lets a driver step through the array, which it cannot where arithmetic may wrap. */
    private Expr withoutWrapping(Linear linear) {
      Expr start =
          locals.hold("start", Exprs.convert(linear.exactlyAt(first), Primitive.INT), prelude);
      Expr rounds = Linear.fitting(Operator.SUBTRACT, counted.counter, first);
      return linear.isFixed()
          ? start
          : Linear.fitting(
              Operator.ADD, start, Linear.fitting(Operator.MULTIPLY, rounds, linear.slope()));
    }
  }

  /** Replaces the checks of loads by the flag. */
  private final class DeferChecks extends Rewriter {
    private final Variable missed;

    DeferChecks(Variable missed) {
      this.missed = missed;
    }

    @Override
    public Expr expression(Expr node) {
      Expr copy = super.expression(node);
      if (!(copy instanceof Expr.Load load) || load.check() == null) {
        return copy;
      }
      Expr length = new Expr.Length(Objects.requireNonNull(counted.invariant(load.array())));
      conditions.add(Exprs.apply(Operator.LESS, Expr.Constant.of(0), length));
      placements.put(load.check(), Check.Placement.AFTER_LOOP);
      List<Stmt> steps = new ArrayList<>();
      Expr index = locals.hold("index", load.index(), steps);
      Expr outside =
          locals.hold(
              "outside",
              Exprs.apply(Operator.IS_OUTSIDE, Primitive.BOOLEAN, List.of(index, length)),
              steps);
      steps.add(new Stmt.Assign(missed, Exprs.apply(Operator.OR, new Expr.Read(missed), outside)));
      return new Expr.Sequence(
          steps,
          new Expr.Load(
              load.array(), Exprs.conditional(outside, Expr.Constant.of(0), index), null));
    }
  }
}
