package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.lang.reflect.Array;
import java.util.function.IntFunction;

class PrimitiveTypeTest {
  private static final int N = 1003;

  @Kernel
  static void booleans(@Index int i, boolean scalar, boolean[] in, boolean[] out) {
    out[i] = in[i] ^ scalar;
  }

  @Kernel
  static void bytes(@Index int i, byte scalar, byte[] in, byte[] out) {
    out[i] = (byte) (in[i] / 3 + scalar / 5);
  }

  @Kernel
  static void shorts(@Index int i, short scalar, short[] in, short[] out) {
    out[i] = (short) (in[i] / 3 + scalar / 5);
  }

  @Kernel
  static void chars(@Index int i, char scalar, char[] in, char[] out) {
    out[i] = (char) (in[i] / 3 + scalar / 5);
  }

  @Kernel
  static void ints(@Index int i, int scalar, int[] in, int[] out) {
    out[i] = in[i] / 3 + scalar / 5;
  }

  @Kernel
  static void longs(@Index int i, long scalar, long[] in, long[] out) {
    out[i] = in[i] / 3 + scalar / 5;
  }

  @Kernel
  static void floats(@Index int i, float scalar, float[] in, float[] out) {
    out[i] = in[i] / 3 + scalar / 5;
  }

  @Kernel
  static void doubles(@Index int i, double scalar, double[] in, double[] out) {
    out[i] = in[i] / 3 + scalar / 5;
  }

  @OnEachBackend
  void everyTypeIsPassedAsScalarAndArray(Backend backend) {
    assertPassed(backend, boolean.class, bits -> bits < 0, true);
    assertPassed(backend, boolean.class, bits -> bits < 0, false);
    assertPassed(backend, byte.class, bits -> (byte) bits, Byte.MIN_VALUE);
    assertPassed(backend, short.class, bits -> (short) bits, Short.MIN_VALUE);
    assertPassed(backend, char.class, bits -> (char) bits, Character.MAX_VALUE);
    assertPassed(backend, int.class, bits -> bits, Integer.MIN_VALUE);
    assertPassed(backend, long.class, bits -> bits * 4_000_000_007L, Long.MIN_VALUE);
    assertPassed(backend, float.class, bits -> bits / 1e6f, -0.1f);
    assertPassed(backend, double.class, bits -> bits / 1e6, -0.1);
  }

  private void assertPassed(
      Backend backend, Class<?> type, IntFunction<Object> element, Object scalar) {
    int[] bits = Values.randomInts(N);
    Object in = Array.newInstance(type, N);
    for (int i = 0; i < N; i++) {
      Array.set(in, i, element.apply(bits[i]));
    }
    Call.of(this, type.getName() + "s")
        .over(N)
        .with(scalar, in, Array.newInstance(type, N))
        .assertMatchesJava(backend);
  }

  @Kernel
  static void allScalars(
      @Index int i,
      byte b,
      double d,
      boolean z,
      long l,
      char c,
      float f,
      short s,
      int n,
      double[] out) {
    out[0] = b;
    out[1] = d;
    out[2] = z ? 1 : 0;
    out[3] = l;
    out[4] = c;
    out[5] = f;
    out[6] = s;
    out[7] = n;
  }

  @OnEachBackend
  void scalarsOfDifferentSizesArriveInOrder(Backend backend) {
    Call.of(this, "allScalars")
        .over(1)
        .with(
            (byte) -2,
            -0.0,
            true,
            -1L << 40,
            '\ufffe',
            Float.MIN_VALUE,
            (short) -3,
            -4,
            new double[8])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void lengths(@Index int i, byte[] empty, double[] other, int[] out) {
    out[i] = 1000 * empty.length + other.length + out.length;
  }

  @OnEachBackend
  void arraysKnowTheirLengthsAndMayBeEmpty(Backend backend) {
    Call.of(this, "lengths")
        .over(3)
        .with(new byte[0], new double[17], new int[5])
        .assertMatchesJava(backend);
  }
}
