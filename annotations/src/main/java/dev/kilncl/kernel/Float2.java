package dev.kilncl.kernel;

/**
 * Two floats. {@link #load} and {@link #store} are one access on a GPU where the index is a
 * multiple of 2, and work at any index.
 */
public record Float2(float x, float y) {
  /** Returns the vector with one value in every component. */
  public static Float2 all(float value) {
    return new Float2(value, value);
  }

  /** Reads the elements from {@code index} on. */
  public static Float2 load(float[] array, int index) {
    return new Float2(array[index], array[index + 1]);
  }

  /** Writes the elements from {@code index} on. */
  public void store(float[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }

  /** Reads and widens the {@linkplain Halves half floats} from {@code index} on. */
  public static Float2 loadHalves(short[] array, int index) {
    return new Float2(Halves.toFloat(array[index]), Halves.toFloat(array[index + 1]));
  }

  /** Rounds to half floats, and writes them from {@code index} on. */
  public void storeHalves(short[] array, int index) {
    array[index] = Halves.fromFloat(x);
    array[index + 1] = Halves.fromFloat(y);
  }

  /** Returns the sums of the components. */
  public Float2 plus(Float2 other) {
    return new Float2(x + other.x, y + other.y);
  }

  /** Returns the differences of the components. */
  public Float2 minus(Float2 other) {
    return new Float2(x - other.x, y - other.y);
  }

  /** Returns the products of the components. */
  public Float2 times(Float2 other) {
    return new Float2(x * other.x, y * other.y);
  }

  /** Multiplies each component. */
  public Float2 times(float factor) {
    return times(all(factor));
  }

  /** Returns the smaller of the components. */
  public Float2 min(Float2 other) {
    return new Float2(Math.min(x, other.x), Math.min(y, other.y));
  }

  /** Returns the larger of the components. */
  public Float2 max(Float2 other) {
    return new Float2(Math.max(x, other.x), Math.max(y, other.y));
  }

  /** Returns {@code this * factor + addend}, each component rounded once. */
  public Float2 fma(Float2 factor, Float2 addend) {
    return new Float2(Math.fma(x, factor.x, addend.x), Math.fma(y, factor.y, addend.y));
  }

  /** Adds the components, from left to right. */
  public float sum() {
    return x + y;
  }

  /** Returns {@code times(other).sum()}. */
  public float dot(Float2 other) {
    return times(other).sum();
  }
}
