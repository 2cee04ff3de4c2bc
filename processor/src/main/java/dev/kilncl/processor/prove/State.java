package dev.kilncl.processor.prove;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What is known at one point of a function, over all the work-items and paths that get there. */
final class State {
  /** Says that {@code small <= large}, or {@code small < large}. */
  record Order(Expr small, Expr large, boolean strict) {}

  /** A {@linkplain #isFormula formula}, and the variables in it. */
  record Formula(Expr value, Set<Variable> reads) {
    static Formula of(Expr value) {
      Set<Variable> reads = new HashSet<>();
      Nodes.find(Expr.Read.class, value).forEach(read -> reads.add(read.variable()));
      return new Formula(value, reads);
    }
  }

  /** A condition that holds in every launch in which some work-item gets here. */
  Term reached;

  final Map<Variable, Value> variables;

  /** Bounds that conditions put on whole {@linkplain #isFormula formulas}. */
  final Map<Expr, Range> bounds;

  /** The formulas that boolean variables still equal. */
  final Map<Variable, Expr> definitions;

  /** The formulas that integer variables still equal, each after those that it reads. */
  final Map<Variable, Formula> formulas = new LinkedHashMap<>();

  final Set<Order> orders;

  State(Term reached) {
    this.reached = reached;
    this.variables = new LinkedHashMap<>();
    this.bounds = new LinkedHashMap<>();
    this.definitions = new HashMap<>();
    this.orders = new HashSet<>();
  }

  /** Whether an expression's value depends on its variables alone, and it changes nothing. */
  static boolean isFormula(Expr expression) {
    return !Nodes.any(
        expression,
        e ->
            e instanceof Expr.Load
                || e instanceof Expr.Call
                || e instanceof Expr.Intrinsic
                || e instanceof Expr.Within
                || e instanceof Expr.NewArray
                || e instanceof Expr.Sequence);
  }

  boolean isDead() {
    return reached.is(0);
  }

  State copy() {
    State copy = new State(reached);
    copy.become(this);
    return copy;
  }

  void become(State other) {
    if (other == this) {
      return;
    }
    reached = other.reached;
    replace(variables, other.variables);
    replace(bounds, other.bounds);
    replace(definitions, other.definitions);
    replace(formulas, other.formulas);
    orders.clear();
    orders.addAll(other.orders);
  }

  private static <K, V> void replace(Map<K, V> map, Map<K, V> content) {
    map.clear();
    map.putAll(content);
  }

  /** Gives a variable a new value, and forgets what was known about the old one. */
  void assign(Variable variable, Value value) {
    Predicate<Expr> uses =
        formula ->
            Nodes.any(
                formula,
                node -> node instanceof Expr.Read read && read.variable().equals(variable));
    variables.put(variable, value);
    bounds.keySet().removeIf(uses);
    formulas.remove(variable);
    formulas.values().removeIf(formula -> formula.reads().contains(variable));
    definitions.remove(variable);
    definitions.values().removeIf(uses);
    orders.removeIf(order -> uses.test(order.small()) || uses.test(order.large()));
  }

  /** Keeps what also holds on another path to this point. */
  void join(State other, Terms terms, Ranges ranges) {
    if (isDead()) {
      become(other);
    } else if (!other.isDead()) {
      reached = terms.or(reached, other.reached);
      variables.keySet().retainAll(other.variables.keySet());
      variables.replaceAll(
          (v, value) -> ranges.join(value, requireNonNull(other.variables.get(v))));
      bounds.keySet().retainAll(other.bounds.keySet());
      bounds.replaceAll(
          (e, range) -> (Range) ranges.join(range, requireNonNull(other.bounds.get(e))));
      definitions.entrySet().retainAll(other.definitions.entrySet());
      formulas.entrySet().retainAll(other.formulas.entrySet());
      orders.retainAll(other.orders);
    }
  }
}
