package dev.kilncl.kernel;

/**
 * Two ints. {@link #load} and {@link #store} are one access on a GPU where the index is a multiple
 * of 2, and work at any index.
 */
public record Int2(int x, int y) {
  /** Returns the vector with one value in every component. */
  public static Int2 all(int value) {
    return new Int2(value, value);
  }

  /** Reads the elements from {@code index} on. */
  public static Int2 load(int[] array, int index) {
    return new Int2(array[index], array[index + 1]);
  }

  /** Writes the elements from {@code index} on. */
  public void store(int[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }

  /** Reads 4 shorts as they lie in memory: two to a component, the first in its low half. */
  public static Int2 loadPacked(short[] array, int index) {
    return new Int2(Halves.pair(array, index), Halves.pair(array, index + 2));
  }

  /** The reverse of {@link #loadPacked}. */
  public void storePacked(short[] array, int index) {
    Halves.setPair(array, index, x);
    Halves.setPair(array, index + 2, y);
  }

  /** Returns the sums of the components. */
  public Int2 plus(Int2 other) {
    return new Int2(x + other.x, y + other.y);
  }

  /** Returns the differences of the components. */
  public Int2 minus(Int2 other) {
    return new Int2(x - other.x, y - other.y);
  }

  /** Returns the products of the components. */
  public Int2 times(Int2 other) {
    return new Int2(x * other.x, y * other.y);
  }

  /** Multiplies each component. */
  public Int2 times(int factor) {
    return times(all(factor));
  }

  /** Returns the smaller of the components. */
  public Int2 min(Int2 other) {
    return new Int2(Math.min(x, other.x), Math.min(y, other.y));
  }

  /** Returns the larger of the components. */
  public Int2 max(Int2 other) {
    return new Int2(Math.max(x, other.x), Math.max(y, other.y));
  }

  /** Adds the components, from left to right. */
  public int sum() {
    return x + y;
  }

  /** Returns {@code times(other).sum()}. */
  public int dot(Int2 other) {
    return times(other).sum();
  }
}
