package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** Turns keys of other types into ints of the same order, and back. A wide key makes two. */
final class SortKeys {
  /** How many NaNs have the sign bit. Counting down by so many wraps them round to the top. */
  private static final int FLOAT_NANS = (1 << 23) - 1;

  private static final long DOUBLE_NANS = (1L << 52) - 1;

  private SortKeys() {}

  /** With {@code tiesNans} all NaNs are one key, which cannot be turned back. */
  @Kernel
  static void encode(@Index int i, boolean tiesNans, float[] keys, int[] codes) {
    codes[i] =
        flip(tiesNans ? Float.floatToIntBits(keys[i]) : Float.floatToRawIntBits(keys[i]))
            - FLOAT_NANS;
  }

  @Kernel
  static void encode(@Index int i, long[] keys, int[] low, int[] high) {
    split(keys[i], low, high, i);
  }

  @Kernel
  static void encode(@Index int i, boolean tiesNans, double[] keys, int[] low, int[] high) {
    split(
        flip(tiesNans ? Double.doubleToLongBits(keys[i]) : Double.doubleToRawLongBits(keys[i]))
            - DOUBLE_NANS,
        low,
        high,
        i);
  }

  @Kernel
  static void decode(@Index int i, int[] codes, float[] keys) {
    keys[i] = Float.intBitsToFloat(flip(codes[i] + FLOAT_NANS));
  }

  @Kernel
  static void decode(@Index int i, int[] low, int[] high, long[] keys) {
    keys[i] = join(low[i], high[i]);
  }

  @Kernel
  static void decode(@Index int i, int[] low, int[] high, double[] keys) {
    keys[i] = Double.longBitsToDouble(flip(join(low[i], high[i]) + DOUBLE_NANS));
  }

  private static int flip(int bits) {
    return bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
  }

  private static long flip(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  private static void split(long code, int[] low, int[] high, int i) {
    low[i] = (int) code ^ Integer.MIN_VALUE;
    high[i] = (int) (code >> Integer.SIZE);
  }

  private static long join(int low, int high) {
    return (long) high << Integer.SIZE | Integer.toUnsignedLong(low ^ Integer.MIN_VALUE);
  }
}
