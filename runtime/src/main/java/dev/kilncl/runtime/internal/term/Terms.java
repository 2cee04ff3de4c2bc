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

  private final Term[] terms;

  /** The constants, and zeros for the rest. */
  private final long[] initial;

  // The positions of the terms that ask about the launch, and of those that compute.
  private final int[] asking;
  private final int[] computing;

  private final Memo<Shape, long[]> known;
  private volatile long @Nullable [] last;

  public Terms(List<Term> terms) {
    this.terms = terms.toArray(new Term[0]);
    known = new Memo<>(terms.size());
    initial = new long[terms.size()];
    int[] asked = new int[terms.size()];
    int[] computed = new int[terms.size()];
    int askedCount = 0;
    int computedCount = 0;
    for (int i = 0; i < initial.length; i++) {
      Operation operation = this.terms[i].operation();
      if (operation.isInput()) {
        asked[askedCount++] = i;
      } else if (operation.operands() > 0) {
        computed[computedCount++] = i;
      } else if (operation == Operation.CONST) {
        initial[i] = this.terms[i].constant();
      }
    }
    asking = Arrays.copyOf(asked, askedCount);
    computing = Arrays.copyOf(computed, computedCount);
  }

  /** Returns the values, not to be changed. Recent launches with the same inputs get one array. */
  public long[] evaluate(Inputs inputs) {
    long[] values = last;
    long[] answers = new long[asking.length];
    for (int i = 0; i < answers.length; i++) {
      answers[i] = ask(terms[asking[i]], inputs);
      values = values != null && values[asking[i]] == answers[i] ? values : null;
    }
    if (values == null) {
      values = evaluate(answers);
      last = values;
    }
    return values;
  }

  private long[] evaluate(long[] answers) {
    Shape shape = new Shape(null, answers);
    long[] values = known.get(shape);
    if (values == null) {
      values = initial.clone();
      for (int i = 0; i < answers.length; i++) {
        values[asking[i]] = answers[i];
      }
      for (int i : computing) {
        values[i] = compute(terms[i], values);
      }
      known.put(shape, values);
    }
    return values;
  }

  private static long ask(Term term, Inputs inputs) {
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
