package dev.kilncl.endtoend;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.lang.reflect.Array;

class ConversionTest {
  @Kernel
  static void fromInt(@Index int i, int[] values, long[] whole, double[] real) {
    int value = values[i];
    whole[5 * i] = (byte) value;
    whole[5 * i + 1] = (short) value;
    whole[5 * i + 2] = (char) value;
    whole[5 * i + 3] = value;
    whole[5 * i + 4] = (char) (byte) value;
    real[2 * i] = (float) value;
    real[2 * i + 1] = value;
  }

  @Kernel
  static void fromLong(@Index int i, long[] values, long[] whole, double[] real) {
    long value = values[i];
    whole[5 * i] = (byte) value;
    whole[5 * i + 1] = (short) value;
    whole[5 * i + 2] = (char) value;
    whole[5 * i + 3] = (int) value;
    whole[5 * i + 4] = (short) (char) value;
    real[2 * i] = (float) value;
    real[2 * i + 1] = value;
  }

  @Kernel
  static void fromFloat(@Index int i, float[] values, long[] whole, double[] real) {
    float value = values[i];
    whole[5 * i] = (byte) value;
    whole[5 * i + 1] = (short) value;
    whole[5 * i + 2] = (char) value;
    whole[5 * i + 3] = (int) value;
    whole[5 * i + 4] = (long) value;
    real[2 * i] = (float) (int) value;
    real[2 * i + 1] = value;
  }

  @Kernel
  static void fromDouble(@Index int i, double[] values, long[] whole, double[] real) {
    double value = values[i];
    whole[5 * i] = (byte) value;
    whole[5 * i + 1] = (short) value;
    whole[5 * i + 2] = (char) value;
    whole[5 * i + 3] = (int) value;
    whole[5 * i + 4] = (long) value;
    real[2 * i] = (float) value;
    real[2 * i + 1] = value;
  }

  @OnEachBackend
  void integersWrapAndRound(Backend backend) {
    assertConverts(backend, "fromInt", Values.ints());
    assertConverts(backend, "fromLong", Values.longs());
  }

  @OnEachBackend
  void floatingValuesSaturateAndNanGivesZero(Backend backend) {
    assertConverts(backend, "fromFloat", Values.floats());
    assertConverts(backend, "fromDouble", Values.doubles());
  }

  private void assertConverts(Backend backend, String kernel, Object values) {
    int n = Array.getLength(values);
    Call.of(this, kernel)
        .over(n)
        .with(values, new long[5 * n], new double[2 * n])
        .assertMatchesJava(backend);
  }

  private static final int FOLDED = 1 << 20 | 'a';
  private static final float THIRD = 1f / 3;
  private static final boolean DISABLED = false;

  @Kernel
  static void constants(@Index int i, long[] whole, float[] floats, double[] doubles) {
    whole[0] = Integer.MIN_VALUE;
    whole[1] = Long.MIN_VALUE;
    whole[2] = 0xFFFFFFFF;
    whole[3] = 0xFFFFFFFFL;
    whole[4] = Integer.MAX_VALUE + 1 + i;
    whole[5] = '\uffff' + 017 + 0b101;
    whole[6] = DISABLED ? 0 : FOLDED;
    whole[7] = (int) Float.NaN + (byte) 1e10 + i - -1;
    floats[0] = Float.MIN_VALUE;
    floats[1] = Float.MAX_VALUE;
    floats[2] = Float.NaN;
    floats[3] = Float.NEGATIVE_INFINITY;
    floats[4] = -0f;
    floats[5] = THIRD;
    floats[6] = FloatMath.PI;
    floats[7] = 16_777_217;
    doubles[0] = Double.MIN_VALUE;
    doubles[1] = Double.MAX_VALUE;
    doubles[2] = Double.NaN;
    doubles[3] = Double.POSITIVE_INFINITY;
    doubles[4] = -0.0;
    doubles[5] = 0.1f;
    doubles[6] = Math.E;
    doubles[7] = 0x1.fffffffffffffp-2;
  }

  @OnEachBackend
  void constantsKeepTheirBits(Backend backend) {
    Call.of(this, "constants")
        .over(1)
        .with(new long[8], new float[8], new double[8])
        .assertMatchesJava(backend);
  }
}
