package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** Counts values in bins, with one atomic addition for each. */
final class Histogram implements Problem {
  private static final int BINS = 256;
  private static final float LOW = 0.5f;

  /** The values reach 1.5, which must have a bin too. */
  private static final float SCALE = BINS - 1;

  private static final int ROW = 1 << 14;

  private final int n;
  private final float[] values;
  private final int[] counts = new int[BINS];

  Histogram(boolean isLarge) {
    n = isLarge ? 1 << 24 : 1 << 20;
    values = Parallel.randomFloats(n, 1);
  }

  @Kernel
  static void run(@Index int i, float[] values, float low, float scale, int[] counts) {
    Atomics.add(counts, (int) ((values[i] - low) * scale), 1);
  }

  @Kernel(fastMath = true)
  static void runFast(@Index int i, float[] values, float low, float scale, int[] counts) {
    run(i, values, low, scale, counts);
  }

  @Override
  public String size() {
    return n + " floats";
  }

  @Override
  public List<Object> outputs() {
    return List.of(counts);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = HistogramLauncher.on(on.context);
    var dValues = on.of(values);
    var dCounts = on.of(counts);
    return fastMath
        ? () -> launcher.runFast(n, dValues, LOW, SCALE, dCounts)
        : () -> launcher.run(n, dValues, LOW, SCALE, dCounts);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {n}, "histogram", values, LOW, SCALE, counts);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {n}, new InAparapi(this), values, counts);
  }

  @Override
  public int rows() {
    return n / ROW;
  }

  @Override
  public void java(int row) {
    for (int i = row * ROW; i < (row + 1) * ROW; i++) {
      run(i, values, LOW, SCALE, counts);
    }
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final float[] values;
    final int[] counts;

    InAparapi(Histogram problem) {
      values = problem.values;
      counts = problem.counts;
    }

    @Override
    public void run() {
      atomicAdd(counts, (int) ((values[getGlobalId()] - LOW) * SCALE), 1);
    }
  }
}
