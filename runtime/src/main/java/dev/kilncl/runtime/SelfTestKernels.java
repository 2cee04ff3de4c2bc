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

  private SelfTestKernels() {}

  @Kernel
  static void compute(@Index int i, float[] x, float[] y) {
    y[i] = (float) Math.sqrt(x[i]) / (x[i] + 3) + x[i] * x[i];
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
}
