package dev.kilncl.kernel;

/**
 * Four floats. {@link #load} and {@link #store} are one access on a GPU where the index is a
 * multiple of 4, and work at any index.
 */
public record Float4(float x, float y, float z, float w) {
  /** Returns the vector with one value in every component. */
  public static Float4 all(float value) {
    return new Float4(value, value, value, value);
  }

  /** Reads the elements from {@code index} on. */
  public static Float4 load(float[] array, int index) {
    return new Float4(array[index], array[index + 1], array[index + 2], array[index + 3]);
  }

  /** Writes the elements from {@code index} on. */
  public void store(float[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
    array[index + 2] = z;
    array[index + 3] = w;
  }

  /** Reads and widens the {@linkplain Halves half floats} from {@code index} on. */
  public static Float4 loadHalves(short[] array, int index) {
    return new Float4(
        Halves.toFloat(array[index]),
        Halves.toFloat(array[index + 1]),
        Halves.toFloat(array[index + 2]),
        Halves.toFloat(array[index + 3]));
  }

  /** Rounds to half floats, and writes them from {@code index} on. */
  public void storeHalves(short[] array, int index) {
    array[index] = Halves.fromFloat(x);
    array[index + 1] = Halves.fromFloat(y);
    array[index + 2] = Halves.fromFloat(z);
    array[index + 3] = Halves.fromFloat(w);
  }

  /** Returns the sums of the components. */
  public Float4 plus(Float4 other) {
    return new Float4(x + other.x, y + other.y, z + other.z, w + other.w);
  }

  /** Returns the differences of the components. */
  public Float4 minus(Float4 other) {
    return new Float4(x - other.x, y - other.y, z - other.z, w - other.w);
  }

  /** Returns the products of the components. */
  public Float4 times(Float4 other) {
    return new Float4(x * other.x, y * other.y, z * other.z, w * other.w);
  }

  /** Multiplies each component. */
  public Float4 times(float factor) {
    return times(all(factor));
  }

  /** Returns the smaller of the components. */
  public Float4 min(Float4 other) {
    return new Float4(
        Math.min(x, other.x), Math.min(y, other.y), Math.min(z, other.z), Math.min(w, other.w));
  }

  /** Returns the larger of the components. */
  public Float4 max(Float4 other) {
    return new Float4(
        Math.max(x, other.x), Math.max(y, other.y), Math.max(z, other.z), Math.max(w, other.w));
  }

  /** Returns {@code this * factor + addend}, each component rounded once. */
  public Float4 fma(Float4 factor, Float4 addend) {
    return new Float4(
        Math.fma(x, factor.x, addend.x),
        Math.fma(y, factor.y, addend.y),
        Math.fma(z, factor.z, addend.z),
        Math.fma(w, factor.w, addend.w));
  }

  /** Adds the components, from left to right. */
  public float sum() {
    return x + y + z + w;
  }

  /** Returns {@code times(other).sum()}. */
  public float dot(Float4 other) {
    return times(other).sum();
  }
}
