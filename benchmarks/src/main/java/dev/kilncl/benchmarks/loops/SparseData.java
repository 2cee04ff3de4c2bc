package dev.kilncl.benchmarks.loops;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** Loops whose bounds or indices come from data. */
final class SparseData {
  private SparseData() {}

  @Kernel
  static void segmentSums(@Index int segment, int[] starts, float[] values, float[] out) {
    float sum = 0;
    for (int k = starts[segment]; k < starts[segment + 1]; k++) {
      sum += values[k];
    }
    out[segment] = sum;
  }

  static Loop segmentSums(Data data, KilnArrays on) {
    int n = data.elements / 100;
    int[] starts = data.starts(n, 199);
    float[] values = data.floats(starts[n]);
    float[] out = data.output(new float[n]);
    var launcher = SparseDataLauncher.on(on.context);
    return new Loop(
        n + " of 1 to 199",
        () -> launcher.segmentSums(n, on.of(starts), on.of(values), on.of(out)),
        () -> Parallel.forRows(n, segment -> segmentSums(segment, starts, values, out)));
  }

  @Kernel
  static void compressedRows(
      @Index int row, int[] starts, int[] columns, float[] values, float[] x, float[] out) {
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) {
      sum += values[k] * x[columns[k]];
    }
    out[row] = sum;
  }

  static Loop compressedRows(Data data, KilnArrays on) {
    int n = data.elements / 64;
    int[] starts = data.starts(n, 63);
    float[] x = data.floats(8192);
    int[] columns = data.ints(starts[n], x.length);
    float[] values = data.floats(starts[n]);
    float[] out = data.output(new float[n]);
    var launcher = SparseDataLauncher.on(on.context);
    return new Loop(
        n + " of 1 to 63",
        () ->
            launcher.compressedRows(
                n, on.of(starts), on.of(columns), on.of(values), on.of(x), on.of(out)),
        () -> Parallel.forRows(n, row -> compressedRows(row, starts, columns, values, x, out)));
  }

  @Kernel
  static void gatherRows(
      @Index int row, @Index int k, int n, int[] chosen, float[] a, float[] out) {
    out[row * n + k] = a[chosen[row] * n + k];
  }

  static Loop gatherRows(Data data, KilnArrays on) {
    int n = 300;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    int[] chosen = data.ints(rows, rows);
    float[] out = data.output(new float[rows * n]);
    var launcher = SparseDataLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.gatherRows(rows, n, n, on.of(chosen), on.of(a), on.of(out)),
        () ->
            Parallel.forRows(
                rows,
                row -> {
                  for (int k = 0; k < n; k++) {
                    gatherRows(row, k, n, chosen, a, out);
                  }
                }));
  }
}
