package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import org.junit.jupiter.api.Tag;

/** The kernels add to their output, so that an index that is visited twice shows. */
class ExtentTest {
  @Kernel
  static void line(@Index int i, int[] out) {
    out[i] += i + 1;
  }

  @OnEachBackend
  void anyExtentVisitsEachIndexOnce(Backend backend) {
    for (int n : new int[] {0, 1, 2, 3, 4, 5, 63, 64, 65, 255, 256, 257, 4099, 1_000_003}) {
      Call.of(this, "line").over(n).with(new int[n + 9]).assertMatchesJava(backend);
    }
  }

  @Kernel
  static void rowMajor(@Index int y, @Index int x, int width, int[] out) {
    out[y * width + x] += 1000 * y + x + 1;
  }

  @Kernel
  static void columnMajor(@Index int x, @Index int y, int width, int[] out) {
    out[y * width + x] += 1000 * y + x + 1;
  }

  @OnEachBackend
  void twoDimensionsInEitherOrder(Backend backend) {
    // A GPU's grid may have only 65,535 groups in its later dimensions.
    int[][] shapes = {{0, 5}, {5, 0}, {1, 1}, {37, 101}, {1, 70_001}, {1_100_009, 1}};
    for (int[] shape : shapes) {
      int height = shape[0];
      int width = shape[1];
      int[] out = new int[height * width + 3];
      Call.of(this, "rowMajor").over(height, width).with(width, out).assertMatchesJava(backend);
      Call.of(this, "columnMajor").over(width, height).with(width, out).assertMatchesJava(backend);
    }
  }

  @Kernel
  static void box(@Index int z, @Index int y, @Index int x, int height, int width, int[] out) {
    out[(z * height + y) * width + x] += 1_000_000 * z + 1000 * y + x + 1;
  }

  @OnEachBackend
  void threeDimensions(Backend backend) {
    int[][] shapes = {{3, 0, 3}, {1, 1, 1}, {7, 13, 67}, {70_001, 1, 2}, {2, 70_001, 1}};
    for (int[] shape : shapes) {
      int[] out = new int[shape[0] * shape[1] * shape[2] + 3];
      Call.of(this, "box").over(shape).with(shape[1], shape[2], out).assertMatchesJava(backend);
    }
  }

  @Kernel
  static void mixed(@Index long row, @Index int column, int width, long[] out) {
    out[(int) (row * width + column)] += (row << 40) + column + 1;
  }

  @OnEachBackend
  void longAndIntIndicesMix(Backend backend) {
    Call.of(this, "mixed").over(19, 23).with(23, new long[19 * 23]).assertMatchesJava(backend);
  }

  @Kernel(reduce = Reduction.SUM)
  static long sumOfIndices(@Index long i) {
    return i;
  }

  @OnEachBackend
  @Tag(Backend.HEAVY)
  void aLongIndexPassesTwoToThe32(Backend backend) {
    long n = (1L << 32) + 18;
    assertThat(ExtentTestLauncher.on(backend.context()).sumOfIndices(n)).isEqualTo(n / 2 * (n - 1));
  }

  @Kernel(reduce = Reduction.SUM)
  static long sumOfPairs(@Index int y, @Index int x) {
    return y + x + 1;
  }

  @OnEachBackend
  @Tag(Backend.HEAVY)
  void combinationsPassTwoToThe32(Backend backend) {
    int height = 65_537;
    int width = 65_539;
    assertThat(ExtentTestLauncher.on(backend.context()).sumOfPairs(height, width))
        .isEqualTo((long) height * width * (height + width) / 2);
  }

  @Kernel
  static void markLast(@Index long i, long n, long[] out) {
    if (i >= n - 2) {
      out[(int) (n - 1 - i)] = i;
    }
  }

  @OnEachBackend
  @Tag(Backend.HEAVY)
  void aKernelWithoutReductionPassesTwoToThe32(Backend backend) {
    long n = (1L << 32) + 5;
    long[] out = new long[2];
    ExtentTestLauncher.on(backend.context()).markLast(n, n, out);
    assertThat(out).isEqualTo(new long[] {n - 1, n - 2});
  }

  @Kernel(reduce = Reduction.MAX)
  static int largestIndex(@Index int i) {
    return i;
  }

  @OnEachBackend
  @Tag(Backend.HEAVY)
  void theLargestIntExtentDoesNotWrap(Backend backend) {
    assertThat(ExtentTestLauncher.on(backend.context()).largestIndex(Integer.MAX_VALUE))
        .isEqualTo(Integer.MAX_VALUE - 1);
  }
}
