package dev.kilncl.kernel;

/**
 * Four ints. {@link #load} and {@link #store} are one access on a GPU where the index is a multiple
 * of 4, and work at any index.
 */
public record Int4(int x, int y, int z, int w) {
  /** Returns the vector with one value in every component. */
  public static Int4 all(int value) {
    return new Int4(value, value, value, value);
  }

  /** Reads the elements from {@code index} on. */
  public static Int4 load(int[] array, int index) {
    return new Int4(array[index], array[index + 1], array[index + 2], array[index + 3]);
  }

  /** Writes the elements from {@code index} on. */
  public void store(int[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
    array[index + 2] = z;
    array[index + 3] = w;
  }

  /** Reads 8 shorts as they lie in memory: two to a component, the first in its low half. */
  public static Int4 loadPacked(short[] array, int index) {
    return new Int4(
        Halves.pair(array, index),
        Halves.pair(array, index + 2),
        Halves.pair(array, index + 4),
        Halves.pair(array, index + 6));
  }

  /** The reverse of {@link #loadPacked}. */
  public void storePacked(short[] array, int index) {
    Halves.setPair(array, index, x);
    Halves.setPair(array, index + 2, y);
    Halves.setPair(array, index + 4, z);
    Halves.setPair(array, index + 6, w);
  }

  /** Returns the sums of the components. */
  public Int4 plus(Int4 other) {
    return new Int4(x + other.x, y + other.y, z + other.z, w + other.w);
  }

  /** Returns the differences of the components. */
  public Int4 minus(Int4 other) {
    return new Int4(x - other.x, y - other.y, z - other.z, w - other.w);
  }

  /** Returns the products of the components. */
  public Int4 times(Int4 other) {
    return new Int4(x * other.x, y * other.y, z * other.z, w * other.w);
  }

  /** Multiplies each component. */
  public Int4 times(int factor) {
    return times(all(factor));
  }

  /** Returns the smaller of the components. */
  public Int4 min(Int4 other) {
    return new Int4(
        Math.min(x, other.x), Math.min(y, other.y), Math.min(z, other.z), Math.min(w, other.w));
  }

  /** Returns the larger of the components. */
  public Int4 max(Int4 other) {
    return new Int4(
        Math.max(x, other.x), Math.max(y, other.y), Math.max(z, other.z), Math.max(w, other.w));
  }

  /** Adds the components, from left to right. */
  public int sum() {
    return x + y + z + w;
  }

  /** Returns {@code times(other).sum()}. */
  public int dot(Int4 other) {
    return times(other).sum();
  }
}
