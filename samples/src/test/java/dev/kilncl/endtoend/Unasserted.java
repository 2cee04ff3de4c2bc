package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** A class of its own, so that {@link ThrowTest} can turn its assertions off. */
final class Unasserted {
  private Unasserted() {}

  @Kernel
  static void neverTrue(@Index int i, int[] out) {
    assert (out[i] += 10) < 0 : "evaluated";
    out[i]++;
  }
}
