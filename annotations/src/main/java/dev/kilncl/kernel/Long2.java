package dev.kilncl.kernel;

/**
 * Two longs. {@link #load} and {@link #store} are one access on a GPU where the index is a multiple
 * of 2, and work at any index.
 */
public record Long2(long x, long y) {
  /** Returns the vector with one value in every component. */
  public static Long2 all(long value) {
    return new Long2(value, value);
  }

  /** Reads the elements from {@code index} on. */
  public static Long2 load(long[] array, int index) {
    return new Long2(array[index], array[index + 1]);
  }

  /** Writes the elements from {@code index} on. */
  public void store(long[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }

  /** Returns the sums of the components. */
  public Long2 plus(Long2 other) {
    return new Long2(x + other.x, y + other.y);
  }

  /** Returns the differences of the components. */
  public Long2 minus(Long2 other) {
    return new Long2(x - other.x, y - other.y);
  }

  /** Returns the products of the components. */
  public Long2 times(Long2 other) {
    return new Long2(x * other.x, y * other.y);
  }

  /** Multiplies each component. */
  public Long2 times(long factor) {
    return times(all(factor));
  }

  /** Returns the smaller of the components. */
  public Long2 min(Long2 other) {
    return new Long2(Math.min(x, other.x), Math.min(y, other.y));
  }

  /** Returns the larger of the components. */
  public Long2 max(Long2 other) {
    return new Long2(Math.max(x, other.x), Math.max(y, other.y));
  }

  /** Adds the components, from left to right. */
  public long sum() {
    return x + y;
  }

  /** Returns {@code times(other).sum()}. */
  public long dot(Long2 other) {
    return times(other).sum();
  }
}
