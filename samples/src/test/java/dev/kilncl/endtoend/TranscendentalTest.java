package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions that follow Java on special values, and are otherwise within OpenCL's bounds. */
class TranscendentalTest {
  /** The device's bound is from section 7.4 of OpenCL 1.2, and Java's from {@link Math}. */
  private record Bound(String function, double deviceUlps, double javaUlps) {}

  /** In the order in which the kernels store their results. */
  private static final List<Bound> BOUNDS =
      List.of(
          new Bound("cbrt", 2, 1),
          new Bound("exp", 3, 1),
          new Bound("expm1", 3, 1),
          new Bound("log", 3, 1),
          new Bound("log10", 3, 1),
          new Bound("log1p", 2, 1),
          new Bound("sin", 4, 1),
          new Bound("cos", 4, 1),
          new Bound("tan", 5, 1),
          new Bound("asin", 4, 1),
          new Bound("acos", 4, 1),
          new Bound("atan", 5, 1),
          new Bound("sinh", 4, 2.5),
          new Bound("cosh", 4, 2.5),
          new Bound("tanh", 5, 2.5),
          new Bound("pow", 16, 1),
          new Bound("atan2", 6, 2),
          new Bound("hypot", 4, 1.5));

  private static final double[] SPECIAL = {
    Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };
  private static final double[] ORDINARY = {1, -1, 0.5, -0.5, 2, -2, 3, -3, 1e-20, 1e6, -1e6};

  @Kernel
  static void floats(@Index int i, float[] xs, float[] ys, float[] out) {
    float x = xs[i];
    float y = ys[i];
    int at = i * 18;
    out[at++] = FloatMath.cbrt(x);
    out[at++] = FloatMath.exp(x);
    out[at++] = FloatMath.expm1(x);
    out[at++] = FloatMath.log(x);
    out[at++] = FloatMath.log10(x);
    out[at++] = FloatMath.log1p(x);
    out[at++] = FloatMath.sin(x);
    out[at++] = FloatMath.cos(x);
    out[at++] = FloatMath.tan(x);
    out[at++] = FloatMath.asin(x);
    out[at++] = FloatMath.acos(x);
    out[at++] = FloatMath.atan(x);
    out[at++] = FloatMath.sinh(x);
    out[at++] = FloatMath.cosh(x);
    out[at++] = FloatMath.tanh(x);
    out[at++] = FloatMath.pow(x, y);
    out[at++] = FloatMath.atan2(x, y);
    out[at] = FloatMath.hypot(x, y);
  }

  @Kernel
  static void doubles(@Index int i, double[] xs, double[] ys, double[] out) {
    double x = xs[i];
    double y = ys[i];
    int at = i * 18;
    out[at++] = Math.cbrt(x);
    out[at++] = Math.exp(x);
    out[at++] = Math.expm1(x);
    out[at++] = Math.log(x);
    out[at++] = Math.log10(x);
    out[at++] = Math.log1p(x);
    out[at++] = Math.sin(x);
    out[at++] = Math.cos(x);
    out[at++] = Math.tan(x);
    out[at++] = Math.asin(x);
    out[at++] = Math.acos(x);
    out[at++] = Math.atan(x);
    out[at++] = Math.sinh(x);
    out[at++] = Math.cosh(x);
    out[at++] = Math.tanh(x);
    out[at++] = Math.pow(x, y);
    out[at++] = Math.atan2(x, y);
    out[at] = Math.hypot(x, y);
  }

  @OnEachBackend
  void floatMathFollowsJava(Backend backend) {
    double[][] pairs = pairs();
    assertClose(backend, "floats", Values.toFloats(pairs[0]), Values.toFloats(pairs[1]));
  }

  @OnEachBackend
  void mathFollowsJava(Backend backend) {
    double[][] pairs = pairs();
    assertClose(backend, "doubles", pairs[0], pairs[1]);
  }

  @Kernel
  static void madOf(@Index int i, float[] xs, float[] out) {
    out[i] = FloatMath.mad(xs[i], xs[i + 1], xs[i + 2]);
  }

  @OnEachBackend
  void madRoundsOnceOrTwice(Backend backend) {
    float near = 1 + 0x1p-12f;
    float[] xs = {near, near, -1, 3, 0.1f, 7, Float.POSITIVE_INFINITY, 0, 1};
    float[] out = new float[xs.length - 2];

    TranscendentalTestLauncher.on(backend.context()).madOf(out.length, xs, out);

    for (int i = 0; i < out.length; i++) {
      assertThat((Object) out[i])
          .isAnyOf(xs[i] * xs[i + 1] + xs[i + 2], Math.fma(xs[i], xs[i + 1], xs[i + 2]));
    }
  }

  @Kernel
  static void onlyForFloats(@Index int i, float[] xs, float[] out) {
    out[3 * i] = FloatMath.erf(xs[i]);
    out[3 * i + 1] = FloatMath.exp2(xs[i]);
    out[3 * i + 2] = FloatMath.rsqrt(xs[i]);
  }

  @OnEachBackend
  void erfExp2AndRsqrtHaveTheirKnownValues(Backend backend) {
    float inf = Float.POSITIVE_INFINITY;
    float nan = Float.NaN;
    float[] xs = {0.25f, 1, 3, 9, -2, -0f, inf, nan};
    float[] wanted = {
      0.27632639f,
      1.18920712f,
      2,
      0.84270079f,
      2,
      1,
      0.99997791f,
      8,
      0.57735027f,
      1,
      512,
      1 / 3f,
      -0.99532227f,
      0.25f,
      nan,
      -0f,
      1,
      -inf,
      1,
      inf,
      0,
      nan,
      nan,
      nan
    };
    float[] out = new float[wanted.length];
    TranscendentalTestLauncher.on(backend.context()).onlyForFloats(xs.length, xs, out);

    int ulps = backend == Backend.OPENCL ? 16 : 1;
    for (int at = 0; at < out.length; at++) {
      if (isSpecial(wanted[at])) {
        assertThat(out[at]).isEqualTo(wanted[at]);
      } else {
        assertThat(out[at]).isWithin(ulps * Math.ulp(wanted[at])).of(wanted[at]);
      }
    }
  }

  private void assertClose(Backend backend, String kernel, Object xs, Object ys) {
    int n = Array.getLength(xs);
    Object out = Array.newInstance(xs.getClass().getComponentType(), n * BOUNDS.size());
    Call call = Call.of(this, kernel).over(n).with(xs, ys, out);
    Object expected = call.inLoop().arguments().get(2);
    Object actual = call.onJavaArrays(backend).arguments().get(2);

    var errors = new ArrayList<String>();
    for (int at = 0; at < n * BOUNDS.size(); at++) {
      Bound bound = BOUNDS.get(at % BOUNDS.size());
      double x = Array.getDouble(xs, at / BOUNDS.size());
      double y = Array.getDouble(ys, at / BOUNDS.size());
      double wanted = Array.getDouble(expected, at);
      double got = Array.getDouble(actual, at);
      double ulp = out instanceof float[] ? Math.ulp((float) wanted) : Math.ulp(wanted);
      boolean right =
          mustBeExact(bound.function(), x, y, wanted)
              ? Double.compare(got, wanted) == 0
              : Math.abs(got - wanted) <= (bound.deviceUlps() + bound.javaUlps()) * ulp;
      if (!right) {
        errors.add(bound.function() + " of " + x + ", " + y + " gave " + got + ", not " + wanted);
      }
    }
    assertThat(errors).isEmpty();
  }

  private static boolean mustBeExact(String function, double x, double y, double result) {
    boolean binary = List.of("pow", "atan2", "hypot").contains(function);
    boolean specialInput = isSpecial(x) || (binary && isSpecial(y));
    return !Double.isFinite(result)
        || (specialInput && (result == 0 || Math.abs(result) == 1))
        || (x == 1 && result == 0)
        || (function.equals("pow") && y == 1);
  }

  private static boolean isSpecial(double value) {
    return value == 0 || !Double.isFinite(value);
  }

  /** Every pair of a few special and ordinary values, as the first and the second arguments. */
  private static double[][] pairs() {
    double[] values =
        Stream.of(
                SPECIAL,
                ORDINARY,
                Values.randomDoubles(16, -1, 1),
                Values.randomDoubles(24, -9, 12))
            .flatMapToDouble(Arrays::stream)
            .toArray();
    int n = values.length;
    return new double[][] {
      IntStream.range(0, n * n).mapToDouble(i -> values[i / n]).toArray(),
      IntStream.range(0, n * n).mapToDouble(i -> values[i % n]).toArray()
    };
  }
}
