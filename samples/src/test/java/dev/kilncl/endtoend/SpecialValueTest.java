package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Halves;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;

/** Zeros, infinities and NaN, in floats only, so that a device without doubles runs all of it. */
@Tag(Backend.EVERY_DRIVER)
class SpecialValueTest {
  private static final int RESULTS = 24;
  private static final float[] TABLE = {0f, -0f, 1f, 0f};

  @Kernel
  static void knownZeros(@Index int i, @Index int j, float[] values, float[] out) {
    float a = values[i];
    float b = values[j];
    float[] own = new float[2];
    float one = 1;
    int none = 0;
    int at = (i * values.length + j) * RESULTS;
    out[at++] = a + 0f;
    out[at++] = 0f - a;
    out[at++] = a * 0f;
    out[at++] = 0f / a;
    out[at++] = a * -0f + b;
    out[at++] = a * own[1];
    out[at++] = a + own[0];
    out[at++] = a + none;
    out[at++] = a * TABLE[0];
    out[at++] = a * Float4.load(TABLE, 0).w();
    out[at++] = a * (one - 1);
    out[at++] = mix(a, b, 1);
    out[at++] = a * Float.intBitsToFloat(none);
    out[at++] = a * Halves.toFloat((short) none);
    out[at++] = a * FloatMath.floor(0.5f);
    out[at++] = a * (b > 0 ? 1 : 0);
    out[at++] = Math.max(a, 0f);
    out[at++] = Math.min(Math.max(a, -0f), 1f);
    out[at++] = a > 0 ? a : 0;
    out[at] = a < 0 ? 0 : a > 1 ? 1 : a;
  }

  private static float mix(float a, float b, float t) {
    return a * (1 - t) + b * t;
  }

  @OnEachBackend
  void aZeroThatTheDriverKnowsIsNotFoldedAway(Backend backend) {
    assertMatchesOnPairs(backend, "knownZeros");
  }

  @Kernel
  static void methods(@Index int i, @Index int j, float[] values, float[] out) {
    float a = values[i];
    float b = values[j];
    int at = (i * values.length + j) * RESULTS;
    out[at++] = Math.fma(a, b, 0f);
    out[at++] = Math.fma(a, b, -0f);
    out[at++] = Math.fma(0f, a, b);
    out[at++] = Math.fma(a, b, b);
    out[at++] = Math.fma(a, 1f, b);
    out[at++] = Math.fma(a, b, -(a * b));
    out[at++] = -(a - b);
    out[at++] = a < b ? a : b;
    out[at++] = a < 0 ? -a : a;
    out[at++] = Math.min(a, b);
    out[at++] = Math.max(a, b);
    out[at++] = Math.signum(a);
    out[at++] = Float.compare(a, b);
    out[at++] = FloatMath.sqrt(a);
    out[at++] = FloatMath.floor(a);
    out[at++] = FloatMath.ceil(a);
    out[at++] = FloatMath.rint(a);
    out[at++] = Math.round(a);
    out[at++] = (int) a;
    out[at++] = (long) a;
    out[at++] = Math.ulp(a);
    out[at++] = Math.scalb(a, 3);
    out[at++] = Halves.toFloat(Halves.fromFloat(a));
    out[at] = (a - b < 0 ? 1 : 0) | (a - b == 0 ? 2 : 0) | (a * a >= 0 ? 4 : 0);
  }

  @OnEachBackend
  void methodsKeepTheSignOfZero(Backend backend) {
    assertMatchesOnPairs(backend, "methods");
  }

  private void assertMatchesOnPairs(Backend backend, String kernel) {
    float[] values = Values.floats(backend);
    int n = values.length;
    Call.of(this, kernel)
        .over(n, n)
        .with(values, new float[n * n * RESULTS])
        .assertMatchesJava(backend);
  }

  @Kernel(reduce = Reduction.SUM)
  static float sum(@Index int i, float[] values) {
    return values[i];
  }

  @OnEachBackend
  void aSumOfZerosHasOneSignOnEveryDevice(Backend backend) {
    float[] zeros = new float[300];
    Arrays.fill(zeros, -0f);
    assertThat(SpecialValueTestLauncher.on(backend.context()).sum(zeros.length, zeros))
        .isEqualTo(SpecialValueTestLauncher.on(Backend.JVM.context()).sum(zeros.length, zeros));
  }
}
