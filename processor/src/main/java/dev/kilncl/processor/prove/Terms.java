package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.prove.Term.Op;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the terms of one kernel, simplified as far as is known at compile time. */
public final class Terms {
  private static final int PROOF_DEPTH = 4;

  private record Key(Op op, List<Long> numbers, List<Term> operands) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && op == key.op
          && numbers.equals(key.numbers)
          && operands.equals(key.operands);
    }

    @Override
    public int hashCode() {
      return (op.hashCode() * 31 + numbers.hashCode()) * 31 + operands.hashCode();
    }
  }

  private final Map<Long, Term> constants = new HashMap<>();

  private final Map<Key, Term> known = new HashMap<>();

  public Term constant(long value) {
    Term term = constants.get(value);
    if (term == null) {
      term = new Term(Op.CONST, List.of(value), List.of(), value, value);
      constants.put(value, term);
    }
    return term;
  }

  Term extent(int parameter, Primitive type) {
    return input(Op.EXTENT, 1, type.max(), parameter);
  }

  /** The number of groups along a dimension. The runtime keeps the global size an {@code int}. */
  Term groups(int dimension, int groupSize) {
    return input(Op.GROUPS, 1, Integer.MAX_VALUE / groupSize, dimension);
  }

  Term scalar(int parameter, Primitive type) {
    return input(Op.SCALAR, type.min(), type.max(), parameter);
  }

  Term length(Origin array) {
    if (array instanceof Origin.Argument argument) {
      return argument.level() == 0
          ? input(Op.LENGTH, 0, Integer.MAX_VALUE, argument.parameter())
          : input(Op.INNER, 0, Integer.MAX_VALUE, argument.parameter(), argument.level());
    }
    return constant(((Origin.Sized) array).length());
  }

  Term field(int parameter, int leaf, Primitive type) {
    return input(Op.FIELD, type.min(), type.max(), parameter, leaf);
  }

  Term aligned(int parameter) {
    return input(Op.ALIGNED, 0, 1, parameter);
  }

  Term disjoint(int first, int second) {
    return input(Op.DISJOINT, 0, 1, Math.min(first, second), Math.max(first, second));
  }

  private Term input(Op op, long min, long max, long number) {
    return input(op, min, max, List.of(number));
  }

  private Term input(Op op, long min, long max, long first, long second) {
    return input(op, min, max, List.of(first, second));
  }

  private Term input(Op op, long min, long max, List<Long> numbers) {
    return known.computeIfAbsent(
        new Key(op, numbers, List.of()), key -> new Term(op, key.numbers(), List.of(), min, max));
  }

  private Term make(Op op, long min, long max, Term... operands) {
    if (min == max) {
      return constant(min);
    }
    return known.computeIfAbsent(
        new Key(op, List.of(), List.of(operands)),
        key -> new Term(op, List.of(), key.operands(), min, max));
  }

  /** Makes a term whose extremes lie where both operands are extreme. */
  private Term corners(Op op, Term a, Term b, LongBinaryOperator function) {
    long[] values = {
      function.applyAsLong(a.min(), b.min()), function.applyAsLong(a.min(), b.max()),
      function.applyAsLong(a.max(), b.min()), function.applyAsLong(a.max(), b.max())
    };
    Arrays.sort(values);
    return make(op, values[0], values[3], a, b);
  }

  private static long clampedSum(long a, long b) {
    return ((a ^ (a + b)) & (b ^ (a + b))) < 0 ? limit(a) : a + b;
  }

  private static long clampedDifference(long a, long b) {
    return ((a ^ b) & (a ^ (a - b))) < 0 ? limit(a) : a - b;
  }

  private static long clampedProduct(long a, long b) {
    long high = Math.multiplyHigh(a, b);
    return high == (a * b) >> (Long.SIZE - 1) ? a * b : limit(high);
  }

  private static long limit(long sign) {
    return sign < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  Term add(Term a, long b) {
    return add(a, constant(b));
  }

  Term add(Term a, Term b) {
    if (a.isConstant() && !b.isConstant()) {
      return add(b, a);
    } else if (b.is(0)) {
      return a;
    } else if (b.isConstant() && isSmall(b) && offset(a) != 0) {
      return add(base(a), offset(a) + b.min());
    }
    return corners(Op.ADD, a, b, Terms::clampedSum);
  }

  Term sub(Term a, Term b) {
    if (b.isConstant() && isSmall(b)) {
      return add(a, -b.min());
    } else if (base(a) == base(b)) {
      return constant(offset(a) - offset(b));
    }
    return corners(Op.SUB, a, b, Terms::clampedDifference);
  }

  Term mul(Term a, Term b) {
    if (a.is(1) || b.is(1)) {
      return a.is(1) ? b : a;
    }
    return corners(Op.MUL, a, b, Terms::clampedProduct);
  }

  /** Divides by {@code max(b, 1)}: no proof needs a divisor that is not positive. */
  Term div(Term a, Term b) {
    Term divisor = max(b, constant(1));
    return divisor.is(1) ? a : corners(Op.DIV, a, divisor, (x, y) -> x / y);
  }

  /** Shifts by a distance that is first clamped to what a {@code long} allows. */
  Term shr(Term a, Term b) {
    Term distance = min(max(b, constant(0)), constant(Long.SIZE - 1));
    return distance.is(0) ? a : corners(Op.SHR, a, distance, (x, y) -> x >> y);
  }

  Term wrap(Term a) {
    if (a.isConstant()) {
      return constant(a.min() << Integer.SIZE >> Integer.SIZE);
    }
    boolean isInt = a.min() >= Integer.MIN_VALUE && a.max() <= Integer.MAX_VALUE;
    return isInt ? a : make(Op.WRAP, Integer.MIN_VALUE, Integer.MAX_VALUE, a);
  }

  Term min(Term a, Term b) {
    if (atMost(a, b, PROOF_DEPTH)) {
      return a;
    }
    return atMost(b, a, PROOF_DEPTH) ? b : corners(Op.MIN, a, b, Math::min);
  }

  Term max(Term a, Term b) {
    if (atMost(b, a, PROOF_DEPTH)) {
      return a;
    }
    return atMost(a, b, PROOF_DEPTH) ? b : corners(Op.MAX, a, b, Math::max);
  }

  Term le(Term a, Term b) {
    if (atMost(a, b, PROOF_DEPTH)) {
      return constant(1);
    }
    boolean never = a.min() > b.max() || (base(a) == base(b) && offset(a) > offset(b));
    return never ? constant(0) : make(Op.LE, 0, 1, a, b);
  }

  Term le(long a, Term b) {
    return le(constant(a), b);
  }

  Term le(Term a, long b) {
    return le(a, constant(b));
  }

  Term eq(Term a, Term b) {
    if (a == b) {
      return constant(1);
    }
    return le(a, b).is(0) || le(b, a).is(0) ? constant(0) : make(Op.EQ, 0, 1, a, b);
  }

  Term select(Term condition, Term whenTrue, Term whenFalse) {
    if (condition.isConstant() || whenTrue == whenFalse) {
      return condition.is(0) ? whenFalse : whenTrue;
    }
    long min = Math.min(whenTrue.min(), whenFalse.min());
    long max = Math.max(whenTrue.max(), whenFalse.max());
    return make(Op.SELECT, min, max, condition, whenTrue, whenFalse);
  }

  Term and(Term a, Term b) {
    return min(a, b);
  }

  Term or(Term a, Term b) {
    return max(a, b);
  }

  Term implies(Term premise, Term conclusion) {
    return premise.is(1) ? conclusion : le(premise, conclusion);
  }

  /** Whether {@code a <= b} in every launch, as far as a short search can tell. */
  private static boolean atMost(Term a, Term b, int depth) {
    if (a.max() <= b.min() || (base(a) == base(b) && offset(a) <= offset(b))) {
      return true;
    } else if (depth == 0 || a.min() > b.max()) {
      return false;
    }
    int next = depth - 1;
    return (a.op() == Op.MIN && (atMost(left(a), b, next) || atMost(right(a), b, next)))
        || (a.op() == Op.MAX && atMost(left(a), b, next) && atMost(right(a), b, next))
        || (b.op() == Op.MAX && (atMost(a, left(b), next) || atMost(a, right(b), next)))
        || (b.op() == Op.MIN && atMost(a, left(b), next) && atMost(a, right(b), next));
  }

  private static Term left(Term term) {
    return term.operands().get(0);
  }

  private static Term right(Term term) {
    return term.operands().get(1);
  }

  /** Whether sums of a few such terms are never clamped, and so obey algebra. */
  private static boolean isSmall(Term term) {
    return term.min() > -(1L << 60) && term.max() < 1L << 60;
  }

  /** The constant in {@code base + constant}, or 0 for a term of another shape. */
  private static long offset(Term term) {
    boolean isOffset =
        term.op() == Op.ADD
            && isSmall(term)
            && term.operands().get(1).isConstant()
            && isSmall(term.operands().get(1));
    return isOffset ? term.operands().get(1).min() : 0;
  }

  private static Term base(Term term) {
    return offset(term) == 0 ? term : term.operands().get(0);
  }
}
