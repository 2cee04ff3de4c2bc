package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;

/** Transposes matrices. */
final class Transpose {
  private Transpose() {}

  static void run(Work work, int rows, int columns, DeviceArray in, DeviceArray out) {
    Arguments.natural("rows", rows);
    Arguments.natural("columns", columns);
    work.arguments.matrix("in", in, rows, columns);
    work.arguments.sameLength("in", in, "out", out);
    work.arguments.disjoint("out", out, "in", in);
    TransposeLauncher k = work.launcher(TransposeLauncher::on, TransposeLauncher::on);
    ByType.numeric(
        in,
        out,
        (a, b) -> k.transpose(rows, columns, rows, columns, a, b),
        (a, b) -> k.transpose(rows, columns, rows, columns, a, b),
        (a, b) -> k.transpose(rows, columns, rows, columns, a, b),
        (a, b) -> k.transpose(rows, columns, rows, columns, a, b));
  }

  @Kernel
  static void transpose(@Index int y, @Index int x, int rows, int columns, int[] in, int[] out) {
    out[x * rows + y] = in[y * columns + x];
  }

  @Kernel
  static void transpose(@Index int y, @Index int x, int rows, int columns, long[] in, long[] out) {
    out[x * rows + y] = in[y * columns + x];
  }

  @Kernel
  static void transpose(
      @Index int y, @Index int x, int rows, int columns, float[] in, float[] out) {
    out[x * rows + y] = in[y * columns + x];
  }

  @Kernel
  static void transpose(
      @Index int y, @Index int x, int rows, int columns, double[] in, double[] out) {
    out[x * rows + y] = in[y * columns + x];
  }
}
