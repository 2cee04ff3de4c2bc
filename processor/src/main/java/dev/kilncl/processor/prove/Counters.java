package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds what holds at the top of a loop in every iteration.
 *
 * <p>A variable that the loop assigns can be anything there, unless it is a counter: assigned at
 * most once per iteration, and limited on one side by the loop's test. Suppose that a counter has
 * never been below its first value. If that and the test imply that its next value is not below it
 * either, the supposition holds by induction. The same goes for counters that fall.
 *
 * <p>No exit in the body limits a counter here, since a team runs a search's rounds past its exit.
 */
final class Counters {
  /** A counter that takes only the values {@code first + n * step}, if {@code holds}. */
  record Counter(Variable variable, Term first, Term step, Term holds) {}

  private final BoundValues values;
  private final Conditions conditions;
  private final Terms terms;
  private final Ranges ranges;

  Counters(BoundValues values, Conditions conditions, Terms terms, Ranges ranges) {
    this.values = values;
    this.conditions = conditions;
    this.terms = terms;
    this.ranges = ranges;
  }

  /** Turns the state before a loop into that at its top, and returns the counters with a stride. */
  List<Counter> enter(Stmt.Loop loop, State state) {
    Map<Variable, List<Stmt.Assign>> updates = new LinkedHashMap<>();
    for (Stmt.Assign assign : Nodes.find(Stmt.Assign.class, loop)) {
      updates.computeIfAbsent(assign.variable(), unused -> new ArrayList<>()).add(assign);
    }
    Map<Variable, Value> before = new HashMap<>(state.variables);
    forget(updates.keySet(), state);
    List<Counter> strided = new ArrayList<>();
    if (!loop.testsFirst() || !Nodes.assigned(List.of(loop.test())).isEmpty()) {
      return strided;
    }
    Set<Variable> candidates = new LinkedHashSet<>();
    Nodes.find(Expr.Read.class, loop.test()).forEach(read -> candidates.add(read.variable()));
    candidates.removeAll(Nodes.assigned(Nodes.find(Stmt.Loop.class, Nodes.children(loop))));
    for (Variable variable : candidates) {
      List<Stmt.Assign> assigns = updates.getOrDefault(variable, List.of());
      if (assigns.size() == 1
          && before.get(variable) instanceof Range first
          && State.isFormula(assigns.get(0).value())) {
        Induction induction = new Induction(loop, assigns.get(0), updates.keySet(), first, state);
        if (!induction.attempt(true, strided)) {
          induction.attempt(false, strided);
        }
      }
    }
    return strided;
  }

  /** Lowers a counter's upper bound, inside the loop, to a value that its stride can reach. */
  void align(Counter counter, State inside) {
    if (inside.variables.get(counter.variable()) instanceof Range range) {
      Term steps = terms.div(terms.sub(range.high(), counter.first()), counter.step());
      Term last = terms.add(counter.first(), terms.mul(steps, counter.step()));
      Term high = terms.select(counter.holds(), last, range.high());
      inside.variables.put(
          counter.variable(), ranges.meet(range, new Range(range.low(), high, false, false)));
    }
  }

  private void forget(Set<Variable> variables, State state) {
    variables.forEach(
        variable -> state.assign(variable, ranges.anyValue(variable.type(), Check.Reason.LOOP)));
  }

  /** The attempt to bound one variable. */
  private final class Induction {
    private final Stmt.Loop loop;
    private final Stmt.Assign update;
    private final Set<Variable> others;
    private final Range first;
    private final State top;

    Induction(Stmt.Loop loop, Stmt.Assign update, Set<Variable> assigned, Range first, State top) {
      this.loop = loop;
      this.update = update;
      this.others = new LinkedHashSet<>(assigned);
      this.others.remove(update.variable());
      this.first = first;
      this.top = top;
    }

    boolean attempt(boolean rising, List<Counter> strided) {
      Variable variable = update.variable();
      Primitive type = (Primitive) variable.type();
      Range any = ranges.any(type);
      State inside = top.copy();
      inside.variables.put(
          variable,
          rising
              ? new Range(first.low(), any.high(), first.tightLow(), false)
              : new Range(any.low(), first.high(), false, first.tightHigh()));
      conditions.split(loop.test(), inside);
      // The body may change the other variables before it reaches the update.
      forget(others, inside);
      Range next = values.range(update.value(), inside);
      Term keeps = rising ? terms.le(first.low(), next.low()) : terms.le(next.high(), first.high());
      Range limited = values.range(new Expr.Read(variable), inside);
      boolean isLimited = rising ? limited.high() != any.high() : limited.low() != any.low();
      if (!isLimited || keeps.is(0) || !(keeps.is(1) || next.isTight())) {
        return false;
      }
      Term holds = terms.implies(inside.reached, keeps);
      Range joined = (Range) ranges.join(first, next);
      Range always =
          rising
              ? new Range(first.low(), joined.high(), first.tightLow(), joined.tightHigh())
              : new Range(joined.low(), first.high(), joined.tightLow(), first.tightHigh());
      top.variables.put(variable, ranges.when(holds, always, type).from(joined.source()));
      if (rising && type == Primitive.INT && first.isExact()) {
        addStride(inside, limited, holds, strided);
      }
      return true;
    }

    private void addStride(State inside, Range limited, Term holds, List<Counter> strided) {
      if (update.value() instanceof Expr.Operation sum
          && sum.operator() == Operator.ADD
          && sum.left().equals(new Expr.Read(update.variable()))
          && !Nodes.find(Expr.Read.class, sum.right()).contains(sum.left())) {
        Range step = values.range(sum.right(), inside);
        if (step.isExact() && !step.low().is(1)) {
          Term noWrap = terms.le(terms.add(limited.high(), step.low()), Integer.MAX_VALUE);
          Term exact = terms.and(terms.and(holds, noWrap), terms.le(1, step.low()));
          strided.add(new Counter(update.variable(), first.low(), step.low(), exact));
        }
      }
    }
  }
}
