package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.stream.IntStream;

class KernelOptionTest {
  private static final int N = 1009;

  @Kernel
  static void wide(@Index long i, @Index int j, long[] out) {
    out[(int) i * 3 + j] = (i << 33) + i * Integer.MAX_VALUE + j;
  }

  @OnEachBackend
  void aLongIndexComputesInLongs(Backend backend) {
    var kernels = KernelOptionTestLauncher.on(backend.context());
    long[] expected = new long[3 * N];
    IntStream.range(0, 3 * N).forEach(k -> wide(k / 3, k % 3, expected));
    long[] out = new long[3 * N];
    kernels.wide(N, 3, out);
    assertThat(out).isEqualTo(expected);
    assertThat(
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> kernels.wide(N + 1, 1, out)))
        .hasMessageThat()
        .contains("i = " + N);
  }

  @Kernel(fastMath = true)
  static void fast(@Index int i, float[] in, float[] out) {
    out[i] = formula(in[i]);
  }

  @Kernel
  static void exact(@Index int i, float[] in, float[] out) {
    out[i] = formula(in[i]);
  }

  private static float formula(float x) {
    return (x * x + 0.3f) / FloatMath.sqrt(Math.abs(x) + 1);
  }

  @OnEachBackend
  void fastMathIsCloseAndLeavesOtherKernelsExact(Backend backend) {
    float[] in = Values.randomFloats(N);
    float[] out = new float[N];
    KernelOptionTestLauncher.on(backend.context()).fast(N, in, out);
    for (int i = 0; i < N; i++) {
      assertThat(out[i]).isWithin(1e-4f * formula(in[i])).of(formula(in[i]));
    }
    Call.of(this, "exact").over(N).with(in, out).assertMatchesJava(backend);
    Call.of(this, "fast").over(N).with(in, new float[N - 1]).assertFaultsLikeJava(backend);
  }

  @Kernel(checked = false)
  static void gather(@Index int i, int divisor, int[] places, int[] in, int[] out) {
    out[i] = element(in, places[i]) / divisor;
  }

  @Kernel
  static void gatherChecked(@Index int i, int[] places, int[] in, int[] out) {
    out[i] = element(in, places[i]);
  }

  private static int element(int[] array, int at) {
    return array[at];
  }

  @OnEachBackend
  void uncheckedGivesUpOnlyItsOwnIndexChecks(Backend backend) {
    int[] places = IntStream.range(0, N).map(i -> i * 7 % N).toArray();
    int[] in = Values.randomInts(N);
    Call gather = Call.of(this, "gather").over(N);
    gather.with(-3, places, in, new int[N]).assertMatchesJava(backend);
    gather.with(0, places, in, new int[N]).assertFaultsLikeJava(backend);
    Call.of(this, "gatherChecked")
        .over(N)
        .with(places, new int[N - 1], new int[N])
        .assertFaultsLikeJava(backend);
  }
}
