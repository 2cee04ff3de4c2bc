package dev.kilncl.runtime.internal.term;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a kernel's terms for its launches. Any number of threads may share it. */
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

  private final List<Term> terms;

  /** The positions of the terms that ask about the launch. */
  private final int[] asking;

  private volatile long @Nullable [] last;

  public Terms(List<Term> terms) {
    this.terms = terms;
    int[] found = new int[terms.size()];
    int count = 0;
    for (int i = 0; i < found.length; i++) {
      if (terms.get(i).operation().isInput()) {
        found[count++] = i;
      }
    }
    asking = Arrays.copyOf(found, count);
  }

  /** Returns the values, not to be changed. They are the last launch's if its inputs were these. */
  public long[] evaluate(Inputs inputs) {
    long[] values = last;
    if (values == null || !fit(values, inputs)) {
      values = new long[terms.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = evaluate(terms.get(i), values, inputs);
      }
      last = values;
    }
    return values;
  }

  private boolean fit(long[] values, Inputs inputs) {
    for (int i : asking) {
      if (evaluate(terms.get(i), values, inputs) != values[i]) {
        return false;
      }
    }
    return true;
  }

  static long evaluate(Term term, long[] values, Inputs inputs) {
    int a = term.a();
    int b = term.b();
    return switch (term.operation()) {
      case CONST -> term.constant();
      case EXTENT, SCALAR, LENGTH -> inputs.value(a);
      case GROUPS -> inputs.groups(a);
      case FIELD -> inputs.field(a, b);
      case INNER -> inputs.inner(a, b);
      case ALIGNED -> inputs.aligned(a) ? 1 : 0;
      case DISJOINT -> inputs.disjoint(a, b) ? 1 : 0;
      case COORDINATE -> 0;
      case ADD -> add(values[a], values[b]);
      case SUB -> subtract(values[a], values[b]);
      case MUL -> multiply(values[a], values[b]);
      case DIV -> divide(values[a], values[b]);
      case SHR -> values[a] >> values[b];
      case WRAP -> (int) values[a];
      case BITS -> Long.SIZE - Long.numberOfLeadingZeros(values[a]);
      case MIN -> Math.min(values[a], values[b]);
      case MAX -> Math.max(values[a], values[b]);
      case LE -> values[a] <= values[b] ? 1 : 0;
      case EQ -> values[a] == values[b] ? 1 : 0;
      case SELECT -> values[a] != 0 ? values[b] : values[term.c()];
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
