package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.ContextStats;
import dev.kilncl.runtime.DeviceContext;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Launches on Java arrays that are cut into pieces, here from 128 indices on and on any device. */
class OverlapTest {
  private static final String LEAST_INDICES = "kiln.test.pieceIndices";
  private static final int[] EXTENTS = {127, 128, 129, 193, 2049, 4099, 100_003};
  private static final int N = 4099;

  @Kernel
  static void saxpy(@Index int i, float a, float[] x, float[] y) {
    y[i] = a * x[i] + y[i];
  }

  @Kernel
  static void mix(@Index int i, byte[] b, char[] c, long[] wide, short[] narrow, boolean[] odd) {
    wide[i] += (long) b[i] * c[i] + i;
    narrow[i] = (short) (b[i] - i);
    odd[i] = (b[i] & 1) != 0;
  }

  @Kernel
  static void number(@Index int i, int[] out) {
    out[i] = 3 * i;
  }

  @Kernel
  static void keepPositive(@Index int i, int[] in, int[] out) {
    if (in[i] > 0) {
      out[i] = i;
    }
  }

  @Kernel
  static void lookUp(@Index int i, int[] keys, int[] table, int[] out) {
    out[i] = table[keys[i] & 255] + keys[i];
  }

  @Kernel
  static void mirror(@Index int i, int last, int[] a, int[] b, int[] out) {
    out[i] = a[i] - b[last - i];
  }

  @Kernel
  static void storeThenLoad(@Index int i, int[] a, int[] b, int[] out) {
    int before = b[i];
    a[i] = i;
    out[i] = 31 * before + b[i];
  }

  @Kernel
  static void scatter(@Index int i, int last, int[] own, int[] mirrored) {
    own[i] += 1;
    mirrored[last - i] = i;
  }

  @Kernel
  static void addFar(@Index int i, int far, int[] in, int[] out) {
    out[i] += in[far + i];
  }

  @Kernel(checked = false)
  static void pad(@Index int i, int[] in, int[] out) {
    out[i] = i < in.length ? in[i] : -i;
  }

  @Kernel
  static void divide(@Index int i, int[] in, int[] out) {
    out[i] = 1000 / in[i];
  }

  @BeforeAll
  static void cutSmallLaunches() {
    System.setProperty(LEAST_INDICES, "64");
  }

  @AfterAll
  static void restore() {
    System.clearProperty(LEAST_INDICES);
  }

  @Test
  void anyExtentMatchesJava() {
    for (int n : EXTENTS) {
      check("saxpy", n, 1.5f, floats(n), floats(n + 1));
      check("number", n, ints(n));
    }
  }

  @Test
  void elementsBeyondTheExtentAreNeitherChangedNorCopied() {
    ContextStats before = Backend.OPENCL.context().stats();
    Call.of(this, "saxpy")
        .over(N)
        .with(2f, floats(2 * N), floats(3 * N))
        .onJavaArrays(Backend.OPENCL);
    ContextStats after = Backend.OPENCL.context().stats();
    assertThat(after.bytesUploaded() - before.bytesUploaded()).isEqualTo(2L * N * Float.BYTES);
    assertThat(after.bytesDownloaded() - before.bytesDownloaded()).isEqualTo(N * Float.BYTES);

    for (int n : EXTENTS) {
      check("saxpy", n, 1.5f, floats(n + 70), floats(2 * n));
      check("number", n, ints(n + 1));
    }
  }

  @Test
  void elementSizesMayDiffer() {
    for (int n : EXTENTS) {
      byte[] bytes = new byte[n];
      new Random(n).nextBytes(bytes);
      char[] chars = new char[n + 3];
      for (int i = 0; i < chars.length; i++) {
        chars[i] = (char) (i * 77);
      }
      long[] longs = new Random(n).longs(n + 1).toArray();
      check("mix", n, bytes, chars, longs, new short[n], new boolean[n + 5]);
    }
  }

  @Test
  void piecesMayTakeSeveralStages() {
    int n = (40 << 20) + 77;
    int[] out = new int[n + 1];
    out[n] = -1;
    OverlapTestLauncher.on(Backend.OPENCL.context()).number(n, out);
    int wrong = 0;
    for (int i = 0; i < n; i++) {
      wrong += out[i] == 3 * i ? 0 : 1;
    }
    assertThat(wrong).isEqualTo(0);
    assertThat(out[n]).isEqualTo(-1);
  }

  @Test
  void unwrittenElementsKeepTheirValues() {
    check("keepPositive", N, ints(N), ints(N + 9));
  }

  @Test
  void anArrayMayBeShorterThanTheExtent() {
    check("pad", N, ints(1000), ints(N));
    check("pad", N, new int[0], ints(N));
  }

  @Test
  void arraysThatAreReadElsewhereGoUpWhole() {
    check("lookUp", N, ints(N), ints(256), new int[N]);
    int[] both = ints(N);
    check("mirror", N, N - 1, both, both, new int[N]);
    check("lookUp", N, both, both, new int[N]);
  }

  @Test
  void oneArrayPassedTwiceIsOneArray() {
    float[] floats = floats(N);
    check("saxpy", N, 3f, floats, floats);
    int[] both = ints(N);
    check("storeThenLoad", N, both, both, new int[N]);
    check("storeThenLoad", N, both, both, both);
  }

  @Test
  void aWrittenArrayThatIsUsedElsewhereKeepsTheLaunchWhole() {
    check("scatter", N, N - 1, ints(N), ints(N + 2));
    int[] halves = ints(2 * N);
    check("addFar", N, N, halves, halves);
  }

  @Test
  void aFaultInTheLastElementLeavesTheArraysAsTheyWere() {
    int[] in = new int[N];
    Arrays.fill(in, 0, N - 1, 7);
    int[] out = new int[N];
    DeviceContext context = Backend.OPENCL.context();
    assertThrows(
        ArithmeticException.class, () -> OverlapTestLauncher.on(context).divide(N, in, out));
    assertThat(out).isEqualTo(new int[N]);
    Call.of(this, "number").over(N).with(ints(N - 1)).assertFaultsLikeJava(Backend.OPENCL);
  }

  private void check(String kernel, int extent, Object... arguments) {
    Call.of(this, kernel).over(extent).with(arguments).assertMatchesJava(Backend.OPENCL);
  }

  private static int[] ints(int length) {
    return new Random(length).ints(length).toArray();
  }

  private static float[] floats(int length) {
    Random random = new Random(length);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextFloat();
    }
    return values;
  }
}
