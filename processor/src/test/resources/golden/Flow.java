package demo;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

final class Flow {
  private static final int LIMIT = 100;

  @Kernel
  static void steps(@Index int i, int divisor, byte[] out) {
    long value = i;
    int global = 0;
    search:
    while (global < LIMIT) {
      switch ((int) (value & 3)) {
        case 0 -> value >>>= 2;
        case 1, 2 -> value = 3 * value + 1;
        default -> {
          break search;
        }
      }
      global++;
    }
    out[i] += (byte) (global++ / divisor + global);
  }

  @Kernel(fastMath = true, checked = false)
  static void relaxed(@Index long i, float[] x) {
    x[(int) i] = Math.max(FloatMath.sqrt(x[(int) i]), 0.5f);
  }
}
