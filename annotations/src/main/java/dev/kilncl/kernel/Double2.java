package dev.kilncl.kernel;

/**
 * Two doubles. {@link #load} and {@link #store} are one access on a GPU where the index is a
 * multiple of 2, and work at any index.
 */
public record Double2(double x, double y) {
  /** Returns the vector with one value in every component. */
  public static Double2 all(double value) {
    return new Double2(value, value);
  }

  /** Reads the elements from {@code index} on. */
  public static Double2 load(double[] array, int index) {
    return new Double2(array[index], array[index + 1]);
  }

  /** Writes the elements from {@code index} on. */
  public void store(double[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }

  /** Returns the sums of the components. */
  public Double2 plus(Double2 other) {
    return new Double2(x + other.x, y + other.y);
  }

  /** Returns the differences of the components. */
  public Double2 minus(Double2 other) {
    return new Double2(x - other.x, y - other.y);
  }

  /** Returns the products of the components. */
  public Double2 times(Double2 other) {
    return new Double2(x * other.x, y * other.y);
  }

  /** Multiplies each component. */
  public Double2 times(double factor) {
    return times(all(factor));
  }

  /** Returns the smaller of the components. */
  public Double2 min(Double2 other) {
    return new Double2(Math.min(x, other.x), Math.min(y, other.y));
  }

  /** Returns the larger of the components. */
  public Double2 max(Double2 other) {
    return new Double2(Math.max(x, other.x), Math.max(y, other.y));
  }

  /** Returns {@code this * factor + addend}, each component rounded once. */
  public Double2 fma(Double2 factor, Double2 addend) {
    return new Double2(Math.fma(x, factor.x, addend.x), Math.fma(y, factor.y, addend.y));
  }

  /** Adds the components, from left to right. */
  public double sum() {
    return x + y;
  }

  /** Returns {@code times(other).sum()}. */
  public double dot(Double2 other) {
    return times(other).sum();
  }
}
