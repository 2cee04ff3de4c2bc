package dev.kilncl.endtoend;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** The functions that give the JVM's bits on every device. */
class ExactMathTest {
  private static final int INTEGER_RESULTS = 8;
  private static final int FLOATING_RESULTS = 14;

  @Kernel
  static void intFunctions(@Index int i, @Index int j, int[] values, int[] out) {
    int a = values[i];
    int b = values[j];
    int at = (i * values.length + j) * INTEGER_RESULTS;
    out[at++] = Math.abs(a);
    out[at++] = Math.abs(a) < 0 ? 1 : 0;
    out[at++] = Math.min(a, b);
    out[at++] = Math.max(a, b);
    out[at++] = b == 0 ? 0 : Math.floorDiv(a, b);
    out[at++] = Integer.signum(a);
    out[at++] = Integer.compare(a, b);
    out[at] = b == 0 ? 0 : Math.floorMod(a, b);
  }

  @Kernel
  static void longFunctions(@Index int i, @Index int j, long[] values, long[] out) {
    long a = values[i];
    long b = values[j];
    int at = (i * values.length + j) * INTEGER_RESULTS;
    out[at++] = Math.abs(a);
    out[at++] = Math.abs(a) < 0 ? 1 : 0;
    out[at++] = Math.min(a, b);
    out[at++] = Math.max(a, b);
    out[at++] = b == 0 ? 0 : Math.floorDiv(a, b);
    out[at++] = Long.signum(a);
    out[at++] = Long.compare(a, b);
    out[at] = b == 0 ? 0 : Math.floorMod(a, b);
  }

  @Kernel
  static void floatFunctions(
      @Index int i, @Index int j, float[] values, float[] out, int[] rounded) {
    float a = values[i];
    float b = values[j];
    int pair = i * values.length + j;
    int at = pair * FLOATING_RESULTS;
    out[at++] = Math.abs(a);
    out[at++] = Math.min(a, b);
    out[at++] = Math.max(a, b);
    out[at++] = Math.signum(a);
    // Java leaves the sign of a NaN open.
    out[at++] = b == b ? Math.copySign(a, b) : 0;
    out[at++] = Math.fma(a, b, -(a * b));
    out[at++] = FloatMath.sqrt(a);
    out[at++] = FloatMath.floor(a);
    out[at++] = FloatMath.ceil(a);
    out[at++] = Float.compare(a, b);
    out[at++] =
        (Float.isNaN(a) ? 1 : 0) | (Float.isInfinite(a) ? 2 : 0) | (Float.isFinite(a) ? 4 : 0);
    out[at++] = (float) Math.toRadians(a);
    out[at++] = (float) Math.toDegrees(a);
    out[at] = FloatMath.rint(a);
    rounded[pair] = Math.round(a);
  }

  @Kernel
  static void doubleFunctions(
      @Index int i, @Index int j, double[] values, double[] out, long[] rounded) {
    double a = values[i];
    double b = values[j];
    int pair = i * values.length + j;
    int at = pair * FLOATING_RESULTS;
    out[at++] = Math.abs(a);
    out[at++] = Math.min(a, b);
    out[at++] = Math.max(a, b);
    out[at++] = Math.signum(a);
    // Java leaves the sign of a NaN open.
    out[at++] = b == b ? Math.copySign(a, b) : 0;
    out[at++] = Math.fma(a, b, -(a * b));
    out[at++] = Math.sqrt(a);
    out[at++] = Math.floor(a);
    out[at++] = Math.ceil(a);
    out[at++] = Double.compare(a, b);
    out[at++] =
        (Double.isNaN(a) ? 1 : 0) | (Double.isInfinite(a) ? 2 : 0) | (Double.isFinite(a) ? 4 : 0);
    out[at++] = Math.toRadians(a);
    out[at++] = Math.toDegrees(a);
    out[at] = Math.rint(a);
    rounded[pair] = Math.round(a);
  }

  @OnEachBackend
  void intFunctionsMatchJava(Backend backend) {
    int[] values = Values.ints();
    int n = values.length;
    Call.of(this, "intFunctions")
        .over(n, n)
        .with(values, new int[n * n * INTEGER_RESULTS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void longFunctionsMatchJava(Backend backend) {
    long[] values = Values.longs();
    int n = values.length;
    Call.of(this, "longFunctions")
        .over(n, n)
        .with(values, new long[n * n * INTEGER_RESULTS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void floatFunctionsMatchJava(Backend backend) {
    float[] values = Values.floats();
    int n = values.length;
    Call.of(this, "floatFunctions")
        .over(n, n)
        .with(values, new float[n * n * FLOATING_RESULTS], new int[n * n])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void doubleFunctionsMatchJava(Backend backend) {
    double[] values = Values.doubles();
    int n = values.length;
    Call.of(this, "doubleFunctions")
        .over(n, n)
        .with(values, new double[n * n * FLOATING_RESULTS], new long[n * n])
        .assertMatchesJava(backend);
  }
}
