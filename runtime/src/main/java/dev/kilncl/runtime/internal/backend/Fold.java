package dev.kilncl.runtime.internal.backend;

import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.internal.element.ElementType;

/**
 * Folds a sequence of values pairwise, as a tree whose shape depends only on their number.
 *
 * <p>Values are the bits of {@link ElementType}. Integers are combined in 64 bits and narrowed at
 * the end, which gives what wrapping at each step would.
 */
public final class Fold implements Reducer {
  private final Reduction operation;
  private final ElementType type;

  /** The roots of complete subtrees, largest first: one for each set bit of the count. */
  private final long[] roots = new long[Long.SIZE];

  private int depth;
  private long count;

  public Fold(Reduction operation, ElementType type) {
    this.operation = operation;
    this.type = type;
  }

  @Override
  public Reducer fresh() {
    return new Fold(operation, type);
  }

  @Override
  public void addBoxed(Object value) {
    add(type.bitsOf(value));
  }

  @Override
  public Object takeBoxed() {
    return type.box(take());
  }

  @Override
  public ElementType type() {
    return type;
  }

  public void add(long bits) {
    long root = bits;
    for (long carry = count++; (carry & 1) != 0; carry >>>= 1) {
      root = combine(roots[--depth], root);
    }
    roots[depth++] = root;
  }

  /** Adds some values as one, folded in the order of a finishing group of so many work-items. */
  public void addFinished(long[] values, int items) {
    for (int from = items; from < values.length; from += items) {
      foldOntoFirst(values, from, items);
    }
    for (int reach = items / 2; reach > 0; reach /= 2) {
      foldOntoFirst(values, reach, reach);
    }
    add(values[0]);
  }

  /** Combines {@code values[from + k]} into {@code values[k]}, for at most so many {@code k}. */
  private void foldOntoFirst(long[] values, int from, int most) {
    int length = Math.min(most, values.length - from);
    for (int item = 0; item < length; item++) {
      values[item] = combine(values[item], values[from + item]);
    }
  }

  /** Returns the fold of the values so far, or the identity if there are none, and starts anew. */
  public long take() {
    if (count == 0) {
      return identity();
    }
    long result = roots[--depth];
    while (depth > 0) {
      result = combine(roots[--depth], result);
    }
    count = 0;
    return result;
  }

  private long combine(long a, long b) {
    if (type == ElementType.FLOAT) {
      return Float.floatToRawIntBits(
          combineFloats(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
    }
    if (type == ElementType.DOUBLE) {
      return Double.doubleToRawLongBits(
          combineDoubles(Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
    }
    return switch (operation) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case NONE -> throw inapplicable();
    };
  }

  private float combineFloats(float a, float b) {
    return switch (operation) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND, OR, XOR, NONE -> throw inapplicable();
    };
  }

  private double combineDoubles(double a, double b) {
    return switch (operation) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND, OR, XOR, NONE -> throw inapplicable();
    };
  }

  private long identity() {
    return switch (operation) {
      case SUM, OR, XOR -> 0;
      case AND -> -1;
      case PRODUCT -> nearest(1);
      case MIN -> nearest(Double.POSITIVE_INFINITY);
      case MAX -> nearest(Double.NEGATIVE_INFINITY);
      case NONE -> throw inapplicable();
    };
  }

  /** Returns the bits of the type's value that is nearest to the given one. */
  private long nearest(double value) {
    return switch (type) {
      case BYTE -> clamp(value, Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SHORT -> clamp(value, Short.MIN_VALUE, Short.MAX_VALUE);
      case CHAR -> clamp(value, Character.MIN_VALUE, Character.MAX_VALUE);
      case INT -> (int) value;
      case LONG -> (long) value;
      case FLOAT -> Float.floatToRawIntBits((float) value);
      case DOUBLE -> Double.doubleToRawLongBits(value);
      case BOOLEAN -> throw inapplicable();
    };
  }

  private static long clamp(double value, long least, long most) {
    return Math.max(least, Math.min(most, (long) value));
  }

  private AssertionError inapplicable() {
    return new AssertionError("The descriptor's parser refuses " + operation + " of " + type);
  }
}
