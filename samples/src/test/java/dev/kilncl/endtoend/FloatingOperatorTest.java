package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

class FloatingOperatorTest {
  private static final int RESULTS = 17;

  @Kernel
  static void floatOperators(@Index int i, @Index int j, float[] values, float[] out) {
    float a = values[i];
    float b = values[j];
    int at = (i * values.length + j) * RESULTS;
    out[at++] = a + b;
    out[at++] = a - b;
    out[at++] = a * b;
    out[at++] = a / b;
    out[at++] = a % b;
    out[at++] = -a;
    out[at++] = (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0);
    out[at++] = (a == b ? 1 : 0) | (a != b ? 2 : 0) | (!(a < b) ? 4 : 0) | (a != a ? 8 : 0);
    // Algebra would simplify these, but not for NaN, infinities and signed zeros.
    out[at++] = a + 0;
    out[at++] = 0 - a;
    out[at++] = a * 0;
    out[at++] = a - a;
    out[at++] = a + b - b;
    out[at++] = a / 3;
    out[at++] = a++;
    out[at++] = --a;
    out[at] = a %= b;
  }

  @OnEachBackend
  void floatOperatorsMatchJava(Backend backend) {
    float[] values = Values.floats(backend);
    int n = values.length;
    Call.of(this, "floatOperators")
        .over(n, n)
        .with(values, new float[n * n * RESULTS])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void floatRounding(@Index int i, float[] values, float[] out) {
    float a = values[i];
    float b = values[i + 1];
    float product = a * b;
    int at = i * 5;
    // Fused into one operation, this would give the product's rounding error and not zero.
    out[at++] = a * b - product;
    out[at++] = a * b + values[i + 2];
    out[at++] = a / b;
    out[at++] = FloatMath.sqrt(Math.abs(a));
    out[at] = a % b;
  }

  @OnEachBackend
  void eachFloatOperationIsRoundedOnceAndCorrectly(Backend backend) {
    int n = 20_000;
    Call.of(this, "floatRounding")
        .over(n)
        .with(Values.randomFloats(n + 2), new float[n * 5])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void doubleOperators(@Index int i, @Index int j, double[] values, double[] out) {
    double a = values[i];
    double b = values[j];
    int at = (i * values.length + j) * RESULTS;
    out[at++] = a + b;
    out[at++] = a - b;
    out[at++] = a * b;
    out[at++] = a / b;
    out[at++] = a % b;
    out[at++] = -a;
    out[at++] = (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0);
    out[at++] = (a == b ? 1 : 0) | (a != b ? 2 : 0) | (!(a < b) ? 4 : 0) | (a != a ? 8 : 0);
    // Algebra would simplify these, but not for NaN, infinities and signed zeros.
    out[at++] = a + 0;
    out[at++] = 0 - a;
    out[at++] = a * 0;
    out[at++] = a - a;
    out[at++] = a + b - b;
    out[at++] = a / 3;
    out[at++] = a++;
    out[at++] = --a;
    out[at] = a %= b;
  }

  @OnEachBackend
  void doubleOperatorsMatchJava(Backend backend) {
    double[] values = Values.doubles();
    int n = values.length;
    Call.of(this, "doubleOperators")
        .over(n, n)
        .with(values, new double[n * n * RESULTS])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void doubleRounding(@Index int i, double[] values, double[] out) {
    double a = values[i];
    double b = values[i + 1];
    double product = a * b;
    int at = i * 5;
    // Fused into one operation, this would give the product's rounding error and not zero.
    out[at++] = a * b - product;
    out[at++] = a * b + values[i + 2];
    out[at++] = a / b;
    out[at++] = Math.sqrt(Math.abs(a));
    out[at] = a % b;
  }

  @OnEachBackend
  void eachDoubleOperationIsRoundedOnceAndCorrectly(Backend backend) {
    int n = 20_000;
    Call.of(this, "doubleRounding")
        .over(n)
        .with(Values.randomDoubles(n + 2, -100, 100), new double[n * 5])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void promotions(@Index int i, @Index int j, float[] floats, long[] longs, double[] out) {
    float f = floats[i];
    long l = longs[j];
    int at = (i * longs.length + j) * 6;
    out[at++] = f + l;
    out[at++] = f * (int) l;
    out[at++] = f * 0.1;
    out[at++] = f * 0.1f;
    out[at++] = f == l ? 1 : 0;
    out[at] = (double) (l > 0 ? l : f);
  }

  @OnEachBackend
  void mixedOperandsArePromoted(Backend backend) {
    float[] floats = Values.floats();
    long[] longs = Values.longs();
    Call.of(this, "promotions")
        .over(floats.length, longs.length)
        .with(floats, longs, new double[floats.length * longs.length * 6])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void widenedConditional(@Index int i, long[] longs, float f, double[] out) {
    out[i] = longs[i] > 0 ? longs[i] : f;
  }

  /**
   * By JLS 15.25 the conditional is a float. But where it has no parentheses and is widened, javac
   * converts each branch straight to the wider type, so the long is never rounded to a float.
   */
  @OnEachBackend
  void aWidenedConditionalIsRoundedAsJavacRoundsIt(Backend backend) {
    long[] longs = Values.longs();
    Call.of(this, "widenedConditional")
        .over(longs.length)
        .with(longs, 0.5f, new double[longs.length])
        .assertMatchesJava(backend);
  }

  @Kernel(fastMath = true)
  static void relaxed(@Index int i, float[] x, float[] y) {
    y[i] = x[i] * x[i] / 3 + 1;
  }

  @OnEachBackend
  void fastMathStaysCloseToJava(Backend backend) {
    float[] x = Values.randomFloats(1000);
    float[] expected = new float[x.length];
    float[] actual = new float[x.length];
    FloatingOperatorTestLauncher.on(backend.context()).relaxed(x.length, x, actual);
    for (int i = 0; i < x.length; i++) {
      relaxed(i, x, expected);
      assertThat(actual[i]).isWithin(expected[i] * 1e-5f).of(expected[i]);
    }
  }
}
