package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;
import java.util.SplittableRandom;

/** A sparse matrix in compressed rows times a vector: every bound comes from the data. */
final class Sparse implements Problem {
  private static final int MOST_IN_ROW = 15;

  /** How far from the diagonal an element may be. */
  private static final int BAND = 4096;

  private static final int ROW = 1 << 14;

  private final int n;
  private final int[] starts;
  private final int[] columns;
  private final float[] values;
  private final float[] x;
  private final float[] y;

  Sparse(boolean isLarge) {
    n = isLarge ? 1 << 22 : 1 << 19;
    var random = new SplittableRandom(1);
    starts = new int[n + 1];
    for (int row = 0; row < n; row++) {
      starts[row + 1] = starts[row] + random.nextInt(1, MOST_IN_ROW + 1);
    }
    columns = new int[starts[n]];
    for (int row = 0; row < n; row++) {
      for (int k = starts[row]; k < starts[row + 1]; k++) {
        columns[k] = Math.floorMod(row + random.nextInt(-BAND, BAND), n);
      }
    }
    values = Parallel.randomFloats(columns.length, 2);
    x = Parallel.randomFloats(n, 3);
    y = Problem.unwritten(n);
  }

  @Kernel
  static void run(
      @Index int row, int[] starts, int[] columns, float[] values, float[] x, float[] y) {
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) {
      sum += values[k] * x[columns[k]];
    }
    y[row] = sum;
  }

  @Kernel(fastMath = true)
  static void runFast(
      @Index int row, int[] starts, int[] columns, float[] values, float[] x, float[] y) {
    run(row, starts, columns, values, x, y);
  }

  @Override
  public String size() {
    return n + " rows";
  }

  @Override
  public List<Object> outputs() {
    return List.of(y);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = SparseLauncher.on(on.context);
    var dStarts = on.of(starts);
    var dColumns = on.of(columns);
    var dValues = on.of(values);
    var dX = on.of(x);
    var dY = on.of(y);
    return fastMath
        ? () -> launcher.runFast(n, dStarts, dColumns, dValues, dX, dY)
        : () -> launcher.run(n, dStarts, dColumns, dValues, dX, dY);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {n}, "spmv", starts, columns, values, x, y);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {n}, new InAparapi(this), starts, columns, values, x, y);
  }

  @Override
  public int rows() {
    return n / ROW;
  }

  @Override
  public void java(int row) {
    for (int i = row * ROW; i < (row + 1) * ROW; i++) {
      run(i, starts, columns, values, x, y);
    }
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final int[] starts;
    final int[] columns;
    final float[] values;
    final float[] x;
    final float[] y;

    InAparapi(Sparse problem) {
      starts = problem.starts;
      columns = problem.columns;
      values = problem.values;
      x = problem.x;
      y = problem.y;
    }

    @Override
    public void run() {
      int row = getGlobalId();
      float sum = 0;
      for (int k = starts[row]; k < starts[row + 1]; k++) {
        sum += values[k] * x[columns[k]];
      }
      y[row] = sum;
    }
  }
}
