package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Terms;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Relates an index to the row and the column that were computed from it, as {@code i / width} and
 * {@code i % width} or {@code i - row * width}.
 */
final class Quotients {
  /** Says that a value is the quotient, or else the remainder, of a variable and a divisor. */
  private record Part(Expr.Read whole, Expr divisor, boolean isQuotient) {}

  private final BoundValues values;
  private final Terms terms;
  private final Ranges ranges;
  private final Proofs proofs;

  Quotients(BoundValues values, Terms terms, Ranges ranges, Proofs proofs) {
    this.values = values;
    this.terms = terms;
    this.ranges = ranges;
    this.proofs = proofs;
  }

  /** Returns the range of a subtraction that is a remainder, or null for any other. */
  @Nullable Range remainder(Expr.Operation subtraction, Range left, State state) {
    Part part = part(subtraction, state);
    return part == null
        ? null
        : ranges.apply(Operator.REMAINDER, Primitive.INT, left, range(part.divisor(), state));
  }

  /** Narrows the variable of which a narrowed one is a part, and returns it if there is one. */
  @Nullable Variable narrowWhole(Variable narrowed, State state) {
    State.Formula formula = state.formulas.get(narrowed);
    Part part = formula == null ? null : part(formula.value(), state);
    if (part == null) {
      return null;
    }
    Range whole = range(part.whole(), state);
    Range divisor = range(part.divisor(), state);
    if (!divisor.isExact() || whole.isExact()) {
      return null;
    }
    Range quotient =
        known(
            new Part(part.whole(), part.divisor(), true),
            ranges.apply(Operator.DIVIDE, Primitive.INT, whole, divisor),
            state);
    Range rest =
        known(
            new Part(part.whole(), part.divisor(), false),
            ranges.apply(Operator.REMAINDER, Primitive.INT, whole, divisor),
            state);
    Range joined =
        new Range(
            terms.add(terms.mul(quotient.low(), divisor.low()), rest.low()),
            terms.add(terms.mul(quotient.high(), divisor.low()), rest.high()),
            false,
            false);
    Range limit = ranges.when(terms.le(1, divisor.low()), joined, Primitive.INT);
    state.variables.put(part.whole().variable(), ranges.meet(whole, limit));
    return part.whole().variable();
  }

  /** What is known of the first variable that holds a part. */
  private Range known(Part part, Range otherwise, State state) {
    for (Map.Entry<Variable, State.Formula> each : state.formulas.entrySet()) {
      if (part.equals(part(each.getValue().value(), state))
          && state.variables.get(each.getKey()) instanceof Range range) {
        return range;
      }
    }
    return otherwise;
  }

  private static @Nullable Part part(Expr value, State state) {
    if (!(value instanceof Expr.Operation e)
        || e.type() != Primitive.INT
        || !(e.left() instanceof Expr.Read whole)) {
      return null;
    }
    if (e.operator() == Operator.DIVIDE || e.operator() == Operator.REMAINDER) {
      Expr divisor = e.right() instanceof Expr.NonZero checked ? checked.divisor() : e.right();
      return new Part(whole, divisor, e.operator() == Operator.DIVIDE);
    }
    if (e.operator() == Operator.SUBTRACT
        && e.right() instanceof Expr.Operation product
        && product.operator() == Operator.MULTIPLY) {
      for (int side = 0; side < 2; side++) {
        State.Formula row =
            product.operands().get(side) instanceof Expr.Read read
                ? state.formulas.get(read.variable())
                : null;
        Expr divisor = product.operands().get(1 - side);
        if (row != null && new Part(whole, divisor, true).equals(part(row.value(), state))) {
          return new Part(whole, divisor, false);
        }
      }
    }
    return null;
  }

  private Range range(Expr formula, State state) {
    return proofs.tentatively(() -> values.range(formula, state));
  }
}
