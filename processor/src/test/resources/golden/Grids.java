package demo;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

final class Grids {
  @Kernel
  static void matmul(@Index int row, @Index int col, int n, float[] a, float[] b, float[] c) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * b[k * n + col];
    }
    c[row * n + col] = sum;
  }

  @Kernel
  static void gather(@Index int i, int[] from, double[] in, double[] out) {
    out[i] = at(in, from[i]);
  }

  private static double at(double[] values, int index) {
    return values[index];
  }
}
