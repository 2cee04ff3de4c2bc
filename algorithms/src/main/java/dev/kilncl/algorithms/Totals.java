package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;

/** Folds of whole arrays. */
final class Totals {
  private Totals() {}

  @Kernel(reduce = Reduction.SUM)
  static int sum(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static long sum(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static float sum(@Index int i, float[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static double sum(@Index int i, double[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static int min(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static long min(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static float min(@Index int i, float[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static double min(@Index int i, double[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static int max(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static long max(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static float max(@Index int i, float[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static double max(@Index int i, double[] values) {
    return values[i];
  }
}
