package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Narrows what is known by the outcome of a condition. */
final class Conditions {
  /** How many boolean variables and helpers deep a condition is looked into. */
  private static final int MAX_UNFOLDING = 3;

  private final BoundValues values;
  private final Program program;
  private final Terms terms;
  private final Ranges ranges;
  private final Proofs proofs;
  private int unfolding;

  Conditions(BoundValues values, Program program, Terms terms, Ranges ranges, Proofs proofs) {
    this.values = values;
    this.program = program;
    this.terms = terms;
    this.ranges = ranges;
    this.proofs = proofs;
  }

  /**
   * Evaluates a condition. Leaves {@code state} as it is when the condition was true, and returns
   * the state for when it was false.
   */
  State split(Expr condition, State state) {
    if (condition instanceof Expr.Conditional e) {
      State second = split(e.condition(), state);
      State otherwise = split(e.whenTrue(), state);
      otherwise.join(split(e.whenFalse(), second), terms, ranges);
      state.join(second, terms, ranges);
      return otherwise;
    }
    if (condition instanceof Expr.Operation e && e.operator() == Operator.NOT) {
      State negated = split(e.left(), state);
      State otherwise = state.copy();
      state.become(negated);
      return otherwise;
    }
    if (condition instanceof Expr.Operation e
        && e.operator().isComparison()
        && e.left().type() instanceof Primitive type
        && type.isDiscrete()) {
      return compare(e, state);
    }
    Range value = values.range(condition, state);
    Expr meaning = unfolding < MAX_UNFOLDING ? meaning(condition, state) : null;
    State otherwise;
    if (meaning == null) {
      otherwise = state.copy();
    } else {
      unfolding++;
      otherwise = proofs.tentatively(() -> split(meaning, state));
      unfolding--;
    }
    restrict(condition, value, Range.exactly(terms.constant(1)), state);
    restrict(condition, value, Range.exactly(terms.constant(0)), otherwise);
    return otherwise;
  }

  /** The formula behind a boolean variable, or behind a call of a helper that returns just one. */
  private @Nullable Expr meaning(Expr condition, State state) {
    if (condition instanceof Expr.Read read) {
      return state.definitions.get(read.variable());
    }
    if (!(condition instanceof Expr.Call call)
        || !call.arguments().stream().allMatch(State::isFormula)) {
      return null;
    }
    Function callee = program.callee(call);
    List<Stmt> body = callee.body().stream().filter(s -> !(s instanceof Stmt.Line)).toList();
    if (body.size() != 1
        || !(body.get(0) instanceof Stmt.Return only)
        || only.value() == null
        || !State.isFormula(only.value())) {
      return null;
    }
    return new Rewriter() {
      @Override
      public Expr expression(Expr node) {
        return node instanceof Expr.Read read
            ? call.arguments().get(callee.parameters().indexOf(read.variable()))
            : super.expression(node);
      }
    }.expression(only.value());
  }

  private State compare(Expr.Operation test, State state) {
    Range leftValue = values.range(test.left(), state);
    Range rightValue = values.range(test.right(), state);
    // If the right side assigns, the left's variables may no longer hold what was compared.
    boolean stale = !Nodes.assigned(List.of(test.right())).isEmpty();
    Side left = new Side(stale ? null : test.left(), leftValue, test.left().primitive());
    Side right = new Side(test.right(), rightValue, test.left().primitive());
    State otherwise = state.copy();
    switch (test.operator()) {
      case LESS -> order(left, right, state, otherwise);
      case GREATER -> order(right, left, state, otherwise);
      case LESS_OR_EQUAL -> order(right, left, otherwise, state);
      case GREATER_OR_EQUAL -> order(left, right, otherwise, state);
      case EQUAL -> equate(left, right, state, otherwise);
      default -> equate(left, right, otherwise, state);
    }
    return otherwise;
  }

  private record Side(@Nullable Expr expression, Range value, Primitive type) {}

  private void order(Side a, Side b, State less, State notLess) {
    assumeOrder(a, b, true, less);
    assumeOrder(b, a, false, notLess);
  }

  private void assumeOrder(Side small, Side large, boolean strict, State state) {
    int gap = strict ? 1 : 0;
    Range any = ranges.any(small.type());
    Term most = terms.add(large.value().high(), -gap);
    Term least = terms.add(small.value().low(), gap);
    restrict(
        small,
        new Range(any.low(), most, false, large.value().tightHigh()).like(large.value()),
        state);
    restrict(
        large,
        new Range(least, any.high(), small.value().tightLow(), false).like(small.value()),
        state);
    if (small.expression() != null
        && large.expression() != null
        && State.isFormula(small.expression())
        && State.isFormula(large.expression())) {
      state.orders.add(new State.Order(small.expression(), large.expression(), strict));
    }
  }

  private void equate(Side a, Side b, State equal, State different) {
    restrict(a, b.value(), equal);
    restrict(b, a.value(), equal);
    if (b.value().isExact()) {
      restrict(a, ranges.without(a.value(), b.value().low()), different);
    } else if (a.value().isExact()) {
      restrict(b, ranges.without(b.value(), a.value().low()), different);
    }
  }

  private void restrict(Side side, Range limit, State state) {
    restrict(side.expression(), side.value(), limit, state);
  }

  /** Assumes that an expression, which was just found to be in {@code value}, is in a limit too. */
  void restrict(@Nullable Expr expression, Range value, Range limit, State state) {
    Term possible =
        terms.and(terms.le(value.low(), limit.high()), terms.le(limit.low(), value.high()));
    state.reached = terms.and(state.reached, possible);
    if (value.isExact()) {
      return;
    }
    Expr subject = expression;
    while (subject instanceof Expr.Convert e && isWidening(e)) {
      subject = e.operand();
    }
    if (subject instanceof Expr.Read read) {
      Value current = state.variables.getOrDefault(read.variable(), value);
      Range narrower = ranges.meet((Range) current, limit);
      state.variables.put(read.variable(), narrower);
      if (narrower.low() != ((Range) current).low()
          || narrower.high() != ((Range) current).high()) {
        values.narrowDependants(read.variable(), state);
      }
    } else if ((subject instanceof Expr.Operation || subject instanceof Expr.Field)
        && State.isFormula(subject)) {
      state.bounds.put(subject, ranges.meet(value, limit));
    }
  }

  private static boolean isWidening(Expr.Convert conversion) {
    Primitive from = conversion.operand().primitive();
    return from.isDiscrete()
        && conversion.type().min() <= from.min()
        && conversion.type().max() >= from.max();
  }

  /** Improves the mathematical range of {@code a - b} if {@code b} is known to be the smaller. */
  Range difference(Expr.Operation subtraction, Range range, State state) {
    for (int gap = 1; gap >= 0 && !state.orders.isEmpty(); gap--) {
      if (state.orders.contains(
          new State.Order(subtraction.right(), subtraction.left(), gap > 0))) {
        return ranges.meet(range, new Range(terms.constant(gap), range.high(), true, false));
      }
    }
    return range;
  }
}
