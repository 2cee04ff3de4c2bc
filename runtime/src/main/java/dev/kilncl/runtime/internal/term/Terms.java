package dev.kilncl.runtime.internal.term;

import java.util.List;

/** Evaluates a kernel's terms for its launches. */
public final class Terms {
  /** What terms ask about a launch's arguments. */
  public interface Inputs {
    /** Returns an extent, a scalar's bits or an array's length. */
    long value(int parameter);

    /** Returns the bits of a leaf of a record or an enum. */
    long field(int parameter, int leaf);

    int inner(int parameter, int level);

    /** Returns the number of a group kernel's groups along a dimension. */
    int groups(int dimension);

    boolean aligned(int parameter);

    boolean disjoint(int first, int second);

    /** Returns how many elements after the first of two overlapping arrays the second starts. */
    long shift(int first, int second);
  }

  private Terms() {}

  /** Returns the value of each term. */
  public static long[] evaluate(List<Term> terms, Inputs inputs) {
    long[] values = new long[terms.size()];
    for (int i = 0; i < values.length; i++) {
      Term term = terms.get(i);
      Operation operation = term.operation();
      if (operation.isInput()) {
        values[i] = ask(term, inputs);
      } else if (operation.operands() > 0) {
        values[i] = compute(term, values);
      } else if (operation == Operation.CONST) {
        values[i] = term.constant();
      }
    }
    return values;
  }

  /** Takes a term that is an input. */
  public static long ask(Term term, Inputs inputs) {
    int a = term.a();
    return switch (term.operation()) {
      case EXTENT, SCALAR, LENGTH -> inputs.value(a);
      case GROUPS -> inputs.groups(a);
      case FIELD -> inputs.field(a, term.b());
      case INNER -> inputs.inner(a, term.b());
      case ALIGNED -> inputs.aligned(a) ? 1 : 0;
      case DISJOINT -> inputs.disjoint(a, term.b()) ? 1 : 0;
      default -> throw new AssertionError(term);
    };
  }

  /** Takes a term that has operands. */
  static long compute(Term term, long[] values) {
    long a = values[term.a()];
    long b = values[term.b()];
    return switch (term.operation()) {
      case ADD -> add(a, b);
      case SUB -> subtract(a, b);
      case MUL -> multiply(a, b);
      case DIV -> divide(a, b);
      case SHR -> a >> b;
      case WRAP -> (int) a;
      case BITS -> Long.SIZE - Long.numberOfLeadingZeros(a);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case LE -> a <= b ? 1 : 0;
      case EQ -> a == b ? 1 : 0;
      case SELECT -> a != 0 ? b : values[term.c()];
      default -> throw new AssertionError(term);
    };
  }

  private static long add(long a, long b) {
    long sum = a + b;
    return ((a ^ sum) & (b ^ sum)) < 0 ? limit(a) : sum;
  }

  private static long subtract(long a, long b) {
    long difference = a - b;
    return ((a ^ b) & (a ^ difference)) < 0 ? limit(a) : difference;
  }

  private static long multiply(long a, long b) {
    long low = a * b;
    long high = Math.multiplyHigh(a, b);
    return high == (low >> 63) ? low : limit(high);
  }

  private static long divide(long a, long b) {
    if (b == 0) {
      return 0;
    }
    return b == -1 ? subtract(0, a) : a / b;
  }

  private static long limit(long sign) {
    return sign < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }
}
