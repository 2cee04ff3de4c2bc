package dev.kilncl.processor.term;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.runtime.internal.term.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the terms of one kernel, simplified as far as is known at compile time. */
public final class Terms {
  private static final int PROOF_DEPTH = 4;

  private record Key(Operation op, List<Long> numbers, List<Term> operands) {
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
  private final List<Term> passed = new ArrayList<>();

  public Term constant(long value) {
    Term term = constants.get(value);
    if (term == null) {
      term = new Term(Operation.CONST, List.of(value), List.of(), value, value);
      constants.put(value, term);
    }
    return term;
  }

  public Term extent(int parameter, Primitive type) {
    return input(Operation.EXTENT, 1, type.max(), parameter);
  }

  /** The number of groups along a dimension. The runtime keeps the global size an {@code int}. */
  public Term groups(int dimension, int groupSize) {
    return input(Operation.GROUPS, 1, Integer.MAX_VALUE / groupSize, dimension);
  }

  public Term scalar(int parameter, Primitive type) {
    return input(Operation.SCALAR, type.min(), type.max(), parameter);
  }

  public Term length(Origin array) {
    if (array instanceof Origin.Argument argument) {
      return argument.level() == 0
          ? input(Operation.LENGTH, 0, Integer.MAX_VALUE, argument.parameter())
          : input(Operation.INNER, 0, Integer.MAX_VALUE, argument.parameter(), argument.level());
    }
    return constant(((Origin.Sized) array).length());
  }

  public Term field(int parameter, int leaf, Primitive type) {
    return input(Operation.FIELD, type.min(), type.max(), parameter, leaf);
  }

  public Term aligned(int parameter) {
    return input(Operation.ALIGNED, 0, 1, parameter);
  }

  public Term disjoint(int first, int second) {
    return input(Operation.DISJOINT, 0, 1, Math.min(first, second), Math.max(first, second));
  }

  /** Narrows a test to the launches in which none of some arrays overlaps any of some others. */
  public Term ifDisjoint(LinkedKernel kernel, Term test, Set<Integer> some, Set<Integer> others) {
    Term narrowed = test;
    for (int first : some) {
      Type element = ((ArrayType) kernel.argument(first)).innermost();
      for (int second : others) {
        // Arrays of different element types never overlap.
        if (first != second && element.equals(((ArrayType) kernel.argument(second)).innermost())) {
          narrowed = and(narrowed, disjoint(first, second));
        }
      }
    }
    return narrowed;
  }

  /** One of the numbers that say which work-item makes an access, and in which round of a loop. */
  public Term coordinate(int number, long max) {
    return max == 0 ? constant(0) : input(Operation.COORDINATE, 0, max, number);
  }

  private Term input(Operation op, long min, long max, long number) {
    return input(op, min, max, List.of(number));
  }

  private Term input(Operation op, long min, long max, long first, long second) {
    return input(op, min, max, List.of(first, second));
  }

  private Term input(Operation op, long min, long max, List<Long> numbers) {
    return known.computeIfAbsent(
        new Key(op, numbers, List.of()), key -> new Term(op, key.numbers(), List.of(), min, max));
  }

  private Term make(Operation op, long min, long max, Term... operands) {
    if (min == max) {
      return constant(min);
    }
    return known.computeIfAbsent(
        new Key(op, List.of(), List.of(operands)),
        key -> new Term(op, List.of(), key.operands(), min, max));
  }

  /** Makes a term whose extremes lie where both operands are extreme. */
  private Term corners(Operation op, Term a, Term b, LongBinaryOperator function) {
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

  public Term add(Term a, long b) {
    return add(a, constant(b));
  }

  public Term add(Term a, Term b) {
    if (a.isConstant() && !b.isConstant()) {
      return add(b, a);
    } else if (b.is(0)) {
      return a;
    } else if (b.isConstant() && isSmall(b) && offset(a) != 0) {
      return add(base(a), offset(a) + b.min());
    }
    return corners(Operation.ADD, a, b, Terms::clampedSum);
  }

  public Term sub(Term a, Term b) {
    if (b.isConstant() && isSmall(b)) {
      return add(a, -b.min());
    } else if (base(a) == base(b)) {
      return constant(offset(a) - offset(b));
    }
    return corners(Operation.SUB, a, b, Terms::clampedDifference);
  }

  public Term mul(Term a, Term b) {
    if (a.is(1) || b.is(1)) {
      return a.is(1) ? b : a;
    }
    return corners(Operation.MUL, a, b, Terms::clampedProduct);
  }

  /** Divides by {@code max(b, 1)}: no proof needs a divisor that is not positive. */
  public Term div(Term a, Term b) {
    Term divisor = max(b, constant(1));
    return divisor.is(1) ? a : corners(Operation.DIV, a, divisor, (x, y) -> x / y);
  }

  /** Java's {@code a / b} for any divisor but 0. */
  public Term quotient(Term a, Term b) {
    long most = Math.max(a.max(), clampedDifference(0, a.min()));
    return b.min() > 0 ? div(a, b) : make(Operation.DIV, -most, most, a, b);
  }

  /** Rounds down, and divides by {@code max(b, 1)}. */
  public Term floorDiv(Term a, Term b) {
    if (a.min() >= 0 || b.is(1)) {
      return div(a, b);
    }
    return div(sub(a, select(le(0, a), constant(0), add(max(b, constant(1)), -1))), b);
  }

  /**
   * Adds a part to an upper or a lower bound. A bound that has grown huge stays so, where a later
   * part could bring back a sum that was clamped.
   */
  public Term addBound(Term bound, Term part, boolean isUpper) {
    Term sum = add(bound, part);
    if (isSmall(bound) && isSmall(part)) {
      return sum;
    }
    Term huge = constant(isUpper ? 1L << 60 : -(1L << 60));
    Term worst = isUpper ? max(bound, part) : min(bound, part);
    return select(
        isUpper ? le(huge, worst) : le(worst, huge), constant(limit(isUpper ? 1 : -1)), sum);
  }

  public Term remainder(Term a, Term b) {
    return sub(a, mul(quotient(a, b), b));
  }

  public Term abs(Term a) {
    return max(a, sub(constant(0), a));
  }

  /** How many bits it takes to write a number that is not negative. */
  public Term bits(Term a) {
    return make(Operation.BITS, 0, Long.SIZE, a);
  }

  /** Returns what stands in IR for a term whose value fits an {@code int}. */
  public Expr passed(Term value, String name) {
    if (value.isConstant()) {
      return Expr.Constant.of((int) value.min());
    } else if (!passed.contains(value)) {
      passed.add(value);
    }
    return new Expr.HostValue(passed.indexOf(value), name);
  }

  public Term of(Expr.HostValue value) {
    return passed.get(value.number());
  }

  /** Two to a power from 0 to 62. */
  public Term power(Term exponent) {
    return shr(constant(1L << 62), sub(constant(62), exponent));
  }

  /** Shifts by a distance that is first clamped to what a {@code long} allows. */
  public Term shr(Term a, Term b) {
    Term distance = min(max(b, constant(0)), constant(Long.SIZE - 1));
    return distance.is(0) ? a : corners(Operation.SHR, a, distance, (x, y) -> x >> y);
  }

  public Term wrap(Term a) {
    if (a.isConstant()) {
      return constant(a.min() << Integer.SIZE >> Integer.SIZE);
    }
    boolean isInt = a.min() >= Integer.MIN_VALUE && a.max() <= Integer.MAX_VALUE;
    return isInt ? a : make(Operation.WRAP, Integer.MIN_VALUE, Integer.MAX_VALUE, a);
  }

  public Term min(Term a, Term b) {
    if (atMost(a, b, PROOF_DEPTH)) {
      return a;
    }
    return atMost(b, a, PROOF_DEPTH) ? b : corners(Operation.MIN, a, b, Math::min);
  }

  public Term max(Term a, Term b) {
    if (atMost(b, a, PROOF_DEPTH)) {
      return a;
    }
    return atMost(a, b, PROOF_DEPTH) ? b : corners(Operation.MAX, a, b, Math::max);
  }

  public Term le(Term a, Term b) {
    if (atMost(a, b, PROOF_DEPTH)) {
      return constant(1);
    }
    boolean never = a.min() > b.max() || (base(a) == base(b) && offset(a) > offset(b));
    return never ? constant(0) : make(Operation.LE, 0, 1, a, b);
  }

  public Term le(long a, Term b) {
    return le(constant(a), b);
  }

  public Term le(Term a, long b) {
    return le(a, constant(b));
  }

  public Term eq(Term a, Term b) {
    if (a == b) {
      return constant(1);
    }
    return le(a, b).is(0) || le(b, a).is(0) ? constant(0) : make(Operation.EQ, 0, 1, a, b);
  }

  public Term select(Term condition, Term whenTrue, Term whenFalse) {
    if (condition.isConstant() || whenTrue == whenFalse) {
      return condition.is(0) ? whenFalse : whenTrue;
    }
    long min = Math.min(whenTrue.min(), whenFalse.min());
    long max = Math.max(whenTrue.max(), whenFalse.max());
    return make(Operation.SELECT, min, max, condition, whenTrue, whenFalse);
  }

  public Term and(Term a, Term b) {
    return min(a, b);
  }

  public Term or(Term a, Term b) {
    return max(a, b);
  }

  public Term not(Term a) {
    return le(a, 0);
  }

  public Term implies(Term premise, Term conclusion) {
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
    return (a.op() == Operation.MIN && (atMost(left(a), b, next) || atMost(right(a), b, next)))
        || (a.op() == Operation.MAX && atMost(left(a), b, next) && atMost(right(a), b, next))
        || (b.op() == Operation.MAX && (atMost(a, left(b), next) || atMost(a, right(b), next)))
        || (b.op() == Operation.MIN && atMost(a, left(b), next) && atMost(a, right(b), next));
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
        term.op() == Operation.ADD
            && isSmall(term)
            && term.operands().get(1).isConstant()
            && isSmall(term.operands().get(1));
    return isOffset ? term.operands().get(1).min() : 0;
  }

  private static Term base(Term term) {
    return offset(term) == 0 ? term : term.operands().get(0);
  }
}
