package dev.kilncl.samples;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;

/** Two vector operations: a kernel that writes an array, and one that folds values. */
final class Blas {
  private Blas() {}

  @Kernel
  static void saxpy(@Index int i, float a, float[] x, float[] y) {
    y[i] = a * x[i] + y[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static float dot(@Index int i, float[] x, float[] y) {
    return x[i] * y[i];
  }
}
