package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** Streams two arrays in and one out: bound by memory bandwidth. */
final class Saxpy implements Problem {
  private static final float A = 1.7f;
  private static final int ROW = 1 << 14;

  private final int n;
  private final float[] x;
  private final float[] y;

  Saxpy(boolean isLarge) {
    n = isLarge ? 1 << 26 : 1 << 23;
    x = Parallel.randomFloats(n, 1);
    y = Parallel.randomFloats(n, 2);
  }

  @Kernel
  static void run(@Index int i, float a, float[] x, float[] y) {
    y[i] = a * x[i] + y[i];
  }

  @Kernel(fastMath = true)
  static void runFast(@Index int i, float a, float[] x, float[] y) {
    run(i, a, x, y);
  }

  @Override
  public String size() {
    return n + " floats";
  }

  @Override
  public List<Object> outputs() {
    return List.of(y);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = SaxpyLauncher.on(on.context);
    var dX = on.of(x);
    var dY = on.of(y);
    return fastMath ? () -> launcher.runFast(n, A, dX, dY) : () -> launcher.run(n, A, dX, dY);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {n}, "saxpy", A, x, y);
    c.tryGrid(new long[] {n / 4}, "saxpy4", A, x, y);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {n}, new InAparapi(this), x, y);
  }

  @Override
  public int rows() {
    return n / ROW;
  }

  @Override
  public void java(int row) {
    for (int i = row * ROW; i < (row + 1) * ROW; i++) {
      run(i, A, x, y);
    }
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final float[] x;
    final float[] y;

    InAparapi(Saxpy problem) {
      x = problem.x;
      y = problem.y;
    }

    @Override
    public void run() {
      int i = getGlobalId();
      y[i] = A * x[i] + y[i];
    }
  }
}
