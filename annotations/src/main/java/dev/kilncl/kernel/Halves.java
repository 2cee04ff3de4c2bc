package dev.kilncl.kernel;

/**
 * Half floats (IEEE 754 binary16), which are stored in {@code short}s. Every device converts them.
 */
public final class Halves {
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7c00;
  private static final int FRACTION_BITS = 10;
  private static final int MIN_EXPONENT = -14;

  private Halves() {}

  /** Widens a half float, exactly. */
  public static float toFloat(short half) {
    int field = (half & INFINITY) >> FRACTION_BITS;
    int fraction = half & ((1 << FRACTION_BITS) - 1);
    float size;
    if ((half & INFINITY) == INFINITY) {
      size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    } else {
      int digits = field == 0 ? fraction : fraction | (1 << FRACTION_BITS);
      size = Math.scalb((float) digits, Math.max(field - 1, 0) + MIN_EXPONENT - FRACTION_BITS);
    }
    return half < 0 ? -size : size;
  }

  /** Rounds to the nearest half float, and ties to even. What is too large becomes infinite. */
  public static short fromFloat(float value) {
    int sign = (Float.floatToRawIntBits(value) >>> 16) & SIGN;
    if (!Float.isFinite(value)) {
      return (short) (sign | INFINITY | (Float.isNaN(value) ? 1 << (FRACTION_BITS - 1) : 0));
    }
    int exponent = Math.max(Math.getExponent(value), MIN_EXPONENT);
    int digits = (int) Math.rint(Math.scalb((double) Math.abs(value), FRACTION_BITS - exponent));
    // The leading digit, and any carry from rounding, add to the exponent's field.
    return (short)
        (sign | Math.min(((exponent - MIN_EXPONENT) << FRACTION_BITS) + digits, INFINITY));
  }

  static int pair(short[] array, int index) {
    return (array[index] & 0xffff) | (array[index + 1] << 16);
  }

  static void setPair(short[] array, int index, int pair) {
    array[index] = (short) pair;
    array[index + 1] = (short) (pair >> 16);
  }
}
