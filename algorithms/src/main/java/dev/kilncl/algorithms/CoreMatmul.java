package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;

/**
 * Multiplies with a work-item for each stretch of a row, whose inner loop a compiler can vectorise.
 */
final class CoreMatmul {
  static final int WIDTH = 256;

  private CoreMatmul() {}

  @Kernel(group = 1)
  static void multiply(WorkItem w, int n, int k, float[] a, float[] b, float[] c) {
    int row = w.groupId(1);
    int left = w.groupId(0) * WIDTH;
    int right = Spans.end(left, WIDTH, n);
    for (int column = left; column < right; column++) {
      c[row * n + column] = 0;
    }
    for (int inner = 0; inner < k; inner++) {
      float factor = a[row * k + inner];
      for (int column = left; column < right; column++) {
        c[row * n + column] = Math.fma(factor, b[inner * n + column], c[row * n + column]);
      }
    }
  }

  @Kernel(group = 1)
  static void multiply(WorkItem w, int n, int k, double[] a, double[] b, double[] c) {
    int row = w.groupId(1);
    int left = w.groupId(0) * WIDTH;
    int right = Spans.end(left, WIDTH, n);
    for (int column = left; column < right; column++) {
      c[row * n + column] = 0;
    }
    for (int inner = 0; inner < k; inner++) {
      double factor = a[row * k + inner];
      for (int column = left; column < right; column++) {
        c[row * n + column] = Math.fma(factor, b[inner * n + column], c[row * n + column]);
      }
    }
  }
}
