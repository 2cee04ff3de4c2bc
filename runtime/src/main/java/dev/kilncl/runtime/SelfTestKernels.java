package dev.kilncl.runtime;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.WorkItem;

/**
 * What the doctor runs. The processor is built after this module, so these kernels' {@code .cl} and
 * {@code .kiln} files are kept among the resources, and a test of the processor holds them current.
 */
final class SelfTestKernels {
  static final int GROUP = 32;
  static final int WIDE_GROUP = 64;
  static final int SPECIAL_RESULTS = 9;
  static final int COLLECTIVE_RESULTS = 4;

  private SelfTestKernels() {}

  @Kernel
  static void compute(@Index int i, float[] x, float[] y) {
    y[i] = (float) Math.sqrt(x[i]) / (x[i] + 3) + x[i] * x[i];
  }

  /** Algebra would simplify these, but not for NaN, infinities and signed zeros. */
  @Kernel
  static void special(@Index int i, float[] x, float[] y) {
    float a = x[i];
    int at = i * SPECIAL_RESULTS;
    y[at] = a + 0;
    y[at + 1] = 0 - a;
    y[at + 2] = a * 0;
    y[at + 3] = 0 / a;
    y[at + 4] = Math.fma(0, a, 0);
    y[at + 5] = Math.min(a, 0);
    y[at + 6] = Math.max(a, -0f);
    y[at + 7] = (int) a;
    y[at + 8] = a < 1 || a >= 1 ? 1 : 0;
  }

  @Kernel(reduce = Reduction.SUM)
  static int gather(@Index int i, int[] places, int[] values) {
    return values[places[i]];
  }

  @Kernel(group = GROUP)
  static void mirror(WorkItem w, int[] values) {
    int[] shared = w.localInts(GROUP);
    shared[w.localId(0)] = values[w.globalId(0)];
    w.barrier();
    values[w.globalId(0)] = shared[GROUP - 1 - w.localId(0)];
  }

  @Kernel(group = WIDE_GROUP)
  static void collect(WorkItem w, int[] values, int[] results) {
    int value = values[w.globalId(0)];
    int at = w.globalId(0) * COLLECTIVE_RESULTS;
    results[at] = w.exclusiveScan(Reduction.SUM, value);
    results[at + 1] = w.subGroup().reduce(Reduction.SUM, value);
    results[at + 2] = w.subGroup().ballot(value % 3 == 0);
    results[at + 3] = w.shuffle(value, w.localId(0) + 1);
  }
}
