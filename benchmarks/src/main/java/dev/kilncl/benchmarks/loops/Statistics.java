package dev.kilncl.benchmarks.loops;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** Loops along and down the tables of statistics. */
final class Statistics {
  private Statistics() {}

  @Kernel
  static void rowDot(@Index int row, int n, float[] a, float[] x, float[] out) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * x[k];
    }
    out[row] = sum;
  }

  static Loop rowDot(Data data, KilnArrays on) {
    int n = 4099;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    float[] x = data.floats(n);
    float[] out = data.output(new float[rows]);
    var launcher = StatisticsLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.rowDot(rows, n, on.of(a), on.of(x), on.of(out)),
        () -> Parallel.forRows(rows, row -> rowDot(row, n, a, x, out)));
  }

  @Kernel
  static void rowMax(@Index int row, int n, float[] a, float[] out) {
    float most = Float.NEGATIVE_INFINITY;
    for (int k = 0; k < n; k++) {
      most = Math.max(most, a[row * n + k]);
    }
    out[row] = most;
  }

  static Loop rowMax(Data data, KilnArrays on) {
    int n = 1024;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    float[] out = data.output(new float[rows]);
    var launcher = StatisticsLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.rowMax(rows, n, on.of(a), on.of(out)),
        () -> Parallel.forRows(rows, row -> rowMax(row, n, a, out)));
  }

  @Kernel
  static void rowArgMax(@Index int row, int n, float[] a, int[] out) {
    int best = 0;
    for (int k = 1; k < n; k++) {
      if (a[row * n + k] > a[row * n + best]) {
        best = k;
      }
    }
    out[row] = best;
  }

  static Loop rowArgMax(Data data, KilnArrays on) {
    int n = 37;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    int[] out = data.output(new int[rows]);
    var launcher = StatisticsLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.rowArgMax(rows, n, on.of(a), on.of(out)),
        () -> Parallel.forRows(rows, row -> rowArgMax(row, n, a, out)));
  }

  @Kernel
  static void countAbove(@Index int row, int n, float[] a, int[] out) {
    int count = 0;
    for (int k = 0; k < n; k++) {
      if (a[row * n + k] > 1) {
        count++;
      }
    }
    out[row] = count;
  }

  static Loop countAbove(Data data, KilnArrays on) {
    int n = data.elements / 24;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    int[] out = data.output(new int[rows]);
    var launcher = StatisticsLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.countAbove(rows, n, on.of(a), on.of(out)),
        () -> Parallel.forRows(rows, row -> countAbove(row, n, a, out)));
  }

  @Kernel
  static void columnMeans(@Index int column, int rows, int n, float[] a, float[] out) {
    float sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += a[row * n + column];
    }
    out[column] = sum / rows;
  }

  static Loop columnMeans(Data data, KilnArrays on) {
    int n = 16_384;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    float[] out = data.output(new float[n]);
    var launcher = StatisticsLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.columnMeans(n, rows, n, on.of(a), on.of(out)),
        () -> Parallel.forRows(n, column -> columnMeans(column, rows, n, a, out)));
  }

  @Kernel
  static void columnVariance(@Index int column, int rows, int n, double[] a, double[] out) {
    double sum = 0;
    double squares = 0;
    for (int row = 0; row < rows; row++) {
      double value = a[row * n + column];
      sum += value;
      squares += value * value;
    }
    out[column] = (squares - sum * sum / rows) / (rows - 1);
  }

  static Loop columnVariance(Data data, KilnArrays on) {
    int n = 10_000;
    int rows = data.elements / 2 / n;
    double[] a = data.doubles(rows * n);
    double[] out = data.output(new double[n]);
    var launcher = StatisticsLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.columnVariance(n, rows, n, on.of(a), on.of(out)),
        () -> Parallel.forRows(n, column -> columnVariance(column, rows, n, a, out)));
  }

  @Kernel
  static void runningSums(@Index int row, int n, float[] a, float[] out) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k];
      out[row * n + k] = sum;
    }
  }

  static Loop runningSums(Data data, KilnArrays on) {
    int n = 2000;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    float[] out = data.output(new float[rows * n]);
    var launcher = StatisticsLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.runningSums(rows, n, on.of(a), on.of(out)),
        () -> Parallel.forRows(rows, row -> runningSums(row, n, a, out)));
  }

  @Kernel
  static void movingAverage(@Index int i, int window, float[] a, float[] out) {
    float sum = 0;
    for (int k = 0; k < window; k++) {
      sum += a[i + k];
    }
    out[i] = sum / window;
  }

  static Loop movingAverage(Data data, KilnArrays on) {
    int n = data.elements;
    int window = 7;
    float[] a = data.floats(n + window - 1);
    float[] out = data.output(new float[n]);
    var launcher = StatisticsLauncher.on(on.context);
    return new Loop(
        n + " floats",
        () -> launcher.movingAverage(n, window, on.of(a), on.of(out)),
        () ->
            Parallel.forBlocks(
                n,
                (from, to) -> {
                  for (int i = from; i < to; i++) {
                    movingAverage(i, window, a, out);
                  }
                }));
  }

  @Kernel
  static void weightedBins(@Index int i, int[] keys, float[] weights, float[] bins) {
    Atomics.add(bins, keys[i], weights[i]);
  }

  static Loop weightedBins(Data data, KilnArrays on) {
    int n = data.elements / 2;
    int[] keys = data.ints(n, 1000);
    float[] weights = data.floats(n);
    float[] bins = data.output(new float[1000]);
    var launcher = StatisticsLauncher.on(on.context);
    return new Loop(
        n + " into 1000",
        () -> launcher.weightedBins(n, on.of(keys), on.of(weights), on.of(bins)),
        () ->
            Parallel.forBlocks(
                n,
                (from, to) -> {
                  for (int i = from; i < to; i++) {
                    weightedBins(i, keys, weights, bins);
                  }
                }),
        1e-3);
  }
}
