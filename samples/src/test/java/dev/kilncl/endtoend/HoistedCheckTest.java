package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Launches on which one test before the launch could give the wrong answer, either way. */
class HoistedCheckTest {
  private static final int N = 1001;

  @Kernel
  static void neighbours(@Index int i, int[] in, int[] out) {
    int left = i > 0 ? in[i - 1] : 0;
    if (i + 1 < in.length && in[i + 1] > 0) {
      left += in[i + 1];
    }
    if (i >= out.length) {
      return;
    }
    out[i] = left;
  }

  @OnEachBackend
  void guardedAccessesDoNotFault(Backend backend) {
    Call call = Call.of(this, "neighbours").over(N);
    call.with(Values.randomInts(N), new int[N]).assertMatchesJava(backend);
    call.with(Values.randomInts(N - 1), new int[N / 2]).assertMatchesJava(backend);
    call.with(Values.randomInts(N - 2), new int[N]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void guardedByData(@Index int i, boolean[] wanted, int[] out) {
    if (wanted[i]) {
      out[2 * i] = i + 1;
    }
  }

  @OnEachBackend
  void anAccessThatIsNeverMadeDoesNotFault(Backend backend) {
    boolean[] wanted = new boolean[N];
    Arrays.fill(wanted, 0, 10, true);
    Call call = Call.of(this, "guardedByData").over(N);
    call.with(wanted, new int[20]).assertMatchesJava(backend);
    wanted[10] = true;
    call.with(wanted, new int[20]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void sumUntilZero(@Index int i, int from, int to, int[] in, int[] out) {
    for (int k = from; k <= to; k++) {
      if (in[k] == 0) {
        break;
      }
      out[i] += in[k];
    }
  }

  @OnEachBackend
  void aLoopMayEndBeforeItsBadIndex(Backend backend) {
    Call call = Call.of(this, "sumUntilZero").over(5);
    int[] out = new int[5];
    call.with(0, 100, new int[] {1, 2, 0}, out).assertMatchesJava(backend);
    call.with(0, Integer.MAX_VALUE, new int[] {1, 2, 0}, out).assertMatchesJava(backend);
    call.with(50, 49, new int[0], out).assertMatchesJava(backend);
    call.with(0, 2, new int[] {1, 2, 3}, out).assertMatchesJava(backend);
    call.with(0, 3, new int[] {1, 2, 3}, out).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void strided(@Index int i, int stride, int offset, int[] in, int[] out) {
    out[i] = in[i * stride + offset];
  }

  @OnEachBackend
  void stridesMayBeNegativeOrZero(Backend backend) {
    Call call = Call.of(this, "strided").over(N);
    int[] in = Values.randomInts(N);
    call.with(-1, N - 1, in, new int[N]).assertMatchesJava(backend);
    call.with(0, 5, in, new int[N]).assertMatchesJava(backend);
    call.with(-1, N - 2, in, new int[N]).assertFaultsLikeJava(backend);
    call.with(-1, N, in, new int[N]).assertFaultsLikeJava(backend);
  }

  @OnEachBackend
  void anIndexThatWrapsOutOfRangeFaults(Backend backend) {
    Call call = Call.of(this, "strided");
    int[] in = Values.randomInts(N);
    // The first and the last index are both 3, after wrapping. The middle one is negative.
    call.over(3).with(Integer.MIN_VALUE, 3, in, new int[3]).assertFaultsLikeJava(backend);
    call.over(2).with(Integer.MAX_VALUE, 3, in, new int[2]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void wrapping(@Index int i, int a, int b, int[] in, int[] out) {
    out[i] = in[i + a + b] + in[i * a * b];
  }

  @OnEachBackend
  void anIndexThatWrapsIntoRangeIsValid(Backend backend) {
    Call call = Call.of(this, "wrapping").over(N);
    int[] in = Values.randomInts(N + 65536 * 2);
    call.with(Integer.MIN_VALUE, Integer.MIN_VALUE, in, new int[N]).assertMatchesJava(backend);
    call.with(65536, 65536, in, new int[N]).assertMatchesJava(backend);
  }

  @Kernel
  static void skipping(@Index int i, int n, int[] in, int[] out) {
    for (int k = 0; k < n; k++) {
      if (k % 4 == 3) {
        k++;
      }
      out[i] += in[k];
    }
  }

  @OnEachBackend
  void aCounterThatTheBodyChangesIsChecked(Backend backend) {
    Call call = Call.of(this, "skipping").over(5);
    call.with(7, Values.randomInts(7), new int[5]).assertMatchesJava(backend);
    call.with(8, Values.randomInts(8), new int[5]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void multiply(
      @Index int row, @Index int column, int inner, int width, float[] a, float[] b, float[] c) {
    float sum = 0;
    for (int k = 0; k < inner; k++) {
      sum += a[row * inner + k] * b[k * width + column];
    }
    c[row * width + column] = sum;
  }

  @OnEachBackend
  void aMatrixThatIsOneElementShortFaults(Backend backend) {
    Call call = Call.of(this, "multiply").over(13, 19);
    float[] a = Values.randomFloats(13 * 17);
    float[] b = Values.randomFloats(17 * 19);
    float[] c = new float[13 * 19];
    call.with(17, 19, a, b, c).assertMatchesJava(backend);
    call.with(17, 19, Arrays.copyOf(a, a.length - 1), b, c).assertFaultsLikeJava(backend);
    call.with(17, 19, a, Arrays.copyOf(b, b.length - 1), c).assertFaultsLikeJava(backend);
    call.with(17, 19, a, b, Arrays.copyOf(c, c.length - 1)).assertFaultsLikeJava(backend);
  }

  @Kernel(checked = false)
  static void unchecked(@Index int i, int[] places, int[] in, int[] out) {
    out[i] = in[places[i]];
  }

  @OnEachBackend
  void anUncheckedKernelGivesTheSameResults(Backend backend) {
    int[] places = IntStream.range(0, N).map(i -> i * 31 % N).toArray();
    Call.of(this, "unchecked")
        .over(N)
        .with(places, Values.randomInts(N), new int[N])
        .assertMatchesJava(backend);
  }
}
