package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;

/**
 * Multiplies doubles. A group makes a square of the product, and each of its work-items 4 by 4
 * elements.
 */
final class DoubleMatmul {
  static final int SIDE = 64;

  /** The side of a group, and the depth of a slice of the factors. */
  private static final int STEP = 16;

  private static final int OWN = SIDE / STEP;

  private DoubleMatmul() {}

  @Kernel(group = {STEP, STEP})
  static void multiply(WorkItem w, int m, int n, int k, double[] a, double[] b, double[] c) {
    double[] left = w.localDoubles(SIDE * STEP);
    double[] right = w.localDoubles(STEP * SIDE);
    int x = w.localId(0);
    int y = w.localId(1);
    int top = w.groupId(1) * SIDE + y;
    int start = w.groupId(0) * SIDE + x;
    double[] sums = new double[OWN * OWN];
    int slices = Spans.count(k, STEP);
    for (int slice = 0; slice < slices; slice++) {
      for (int i = 0; i < OWN; i++) {
        // Adding -0 changes no sum, so the left factor is padded with that.
        left[(i * STEP + y) * STEP + x] = get(a, m, k, top + i * STEP, slice * STEP + x, -0.0);
        right[y * SIDE + i * STEP + x] = get(b, k, n, slice * STEP + y, start + i * STEP, 0.0);
      }
      w.barrier();
      for (int inner = 0; inner < STEP; inner++) {
        for (int i = 0; i < sums.length; i++) {
          sums[i] =
              Math.fma(
                  left[(i / OWN * STEP + y) * STEP + inner],
                  right[inner * SIDE + i % OWN * STEP + x],
                  sums[i]);
        }
      }
      w.barrier();
    }
    for (int i = 0; i < sums.length; i++) {
      int row = top + i / OWN * STEP;
      int column = start + i % OWN * STEP;
      if (row < m && column < n) {
        c[row * n + column] = sums[i];
      }
    }
  }

  private static double get(
      double[] matrix, int rows, int columns, int row, int column, double padding) {
    return row < rows && column < columns ? matrix[row * columns + column] : padding;
  }
}
