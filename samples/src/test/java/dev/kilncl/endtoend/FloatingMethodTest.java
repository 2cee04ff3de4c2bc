package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.stream.DoubleStream;

/** The exact floating methods that {@link ExactMathTest} leaves out. */
class FloatingMethodTest {
  private static final int RESULTS = 12;
  private static final int[] SCALES = {
    0,
    1,
    -1,
    -2,
    23,
    -24,
    52,
    -53,
    127,
    -126,
    -149,
    -150,
    254,
    277,
    -278,
    1023,
    -1022,
    -1074,
    -1075,
    2098,
    -2099,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE
  };

  @Kernel
  static void floats(@Index int i, @Index int j, float[] values, float[] out, int[] bits) {
    float a = values[i];
    float b = values[j];
    int at = (i * values.length + j) * RESULTS;
    bits[at] = Math.getExponent(a);
    bits[at + 1] = Float.floatToIntBits(a * b);
    bits[at + 2] = a == a ? Float.floatToRawIntBits(a) : 0;
    bits[at + 3] = Float.hashCode(a);
    bits[at + 4] = (int) Math.floor(a);
    bits[at + 5] = (int) Math.ceil(a);
    bits[at + 6] = (int) Math.rint(a);
    out[at++] = Math.ulp(a);
    out[at++] = Math.nextUp(a);
    out[at++] = Math.nextDown(a);
    out[at++] = Math.nextAfter(a, b);
    out[at++] = Math.nextAfter(a, b * (1 + 0x1p-40));
    out[at++] = Math.scalb(a, SCALES[j % SCALES.length]);
    out[at++] = (float) Math.IEEEremainder(a, b);
    out[at++] = Float.min(a, b);
    out[at++] = Float.max(a, b);
    out[at++] = Float.sum(a, b);
    out[at++] = (float) Math.floor(a);
    out[at] = Float.intBitsToFloat(Float.floatToIntBits(a) ^ Float.floatToIntBits(b));
  }

  @Kernel
  static void doubles(@Index int i, @Index int j, double[] values, double[] out, long[] bits) {
    double a = values[i];
    double b = values[j];
    int at = (i * values.length + j) * RESULTS;
    bits[at] = Math.getExponent(a);
    bits[at + 1] = Double.doubleToLongBits(a * b);
    bits[at + 2] = a == a ? Double.doubleToRawLongBits(a) : 0;
    bits[at + 3] = Double.hashCode(a);
    out[at++] = Math.ulp(a);
    out[at++] = Math.nextUp(a);
    out[at++] = Math.nextDown(a);
    out[at++] = Math.nextAfter(a, b);
    out[at++] = Math.scalb(a, SCALES[j % SCALES.length]);
    out[at++] = Math.IEEEremainder(a, b);
    out[at++] = Double.min(a, b);
    out[at++] = Double.max(a, b);
    out[at++] = Double.sum(a, b);
    out[at] = Double.longBitsToDouble(Double.doubleToLongBits(a) ^ Double.doubleToLongBits(b));
  }

  @OnEachBackend
  void floatMethodsMatchJava(Backend backend) {
    int n = Values.floats().length;
    Call.of(this, "floats")
        .over(n, n)
        .with(Values.floats(), new float[n * n * RESULTS], new int[n * n * RESULTS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void doubleMethodsMatchJava(Backend backend) {
    int n = Values.doubles().length;
    Call.of(this, "doubles")
        .over(n, n)
        .with(Values.doubles(), new double[n * n * RESULTS], new long[n * n * RESULTS])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void divideAndRoot(@Index int i, int mask, int[] bits, float[] out) {
    float a = Float.intBitsToFloat(bits[2 * i] & mask);
    float b = Float.intBitsToFloat(bits[2 * i + 1]);
    out[4 * i] = a / b;
    out[4 * i + 1] = b / a;
    out[4 * i + 2] = (float) Math.sqrt(a);
    out[4 * i + 3] = FloatMath.sqrt(Math.abs(b)) / 3;
  }

  /** The masks keep any float, subnormals only, tiny subnormals only, and short significands. */
  @OnEachBackend
  void divisionAndRootsAreCorrectlyRounded(Backend backend) {
    int n = 100_000;
    for (int mask : new int[] {-1, 0x807f_ffff, 0xff, 0x7ff0_0000}) {
      Call.of(this, "divideAndRoot")
          .over(n)
          .with(mask, Values.randomInts(2 * n), new float[4 * n])
          .assertMatchesJava(backend);
    }
  }

  @Kernel
  static void power(@Index int i, @Index int exponent, double[][] out) {
    int base = i - 40;
    out[i][exponent] = Math.pow(base, exponent);
  }

  /** {@link Math#pow} promises this whenever a double can hold the result. */
  @OnEachBackend
  void integerPowersAreExact(Backend backend) {
    double[][] out = new double[1100][54];
    FloatingMethodTestLauncher.on(backend.context()).power(out.length, 54, out);
    for (int i = 0; i < out.length; i++) {
      long exact = 1;
      for (int exponent = 0; exponent < 54 && Math.abs((double) exact) <= 0x1p52; exponent++) {
        assertWithMessage("pow(%s, %s)", i - 40, exponent)
            .that(out[i][exponent])
            .isEqualTo((double) exact);
        exact *= i - 40;
      }
    }
  }

  @Kernel
  static void digits(@Index int i, double[] values) {
    values[i] = Math.log10(values[i]);
  }

  @OnEachBackend
  void logarithmsOfPowersOfTenAreExact(Backend backend) {
    double[] powers = DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();
    Call.of(this, "digits").over(powers.length).with(powers).assertMatchesJava(backend);
  }
}
