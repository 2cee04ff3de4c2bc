package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.List;

/** A loop whose length differs between neighbours: bound by arithmetic. */
final class Mandelbrot implements Problem {
  private final int side;
  private final int limit;
  private final float scale;
  private final int[] counts;

  Mandelbrot(boolean isLarge) {
    side = isLarge ? 4096 : 512;
    limit = isLarge ? 1000 : 256;
    scale = 2.5f / side;
    counts = new int[side * side];
    Arrays.fill(counts, -1);
  }

  @Kernel
  static void run(@Index int y, @Index int x, int side, float scale, int limit, int[] counts) {
    float cr = -2f + x * scale;
    float ci = -1.25f + y * scale;
    float zr = 0;
    float zi = 0;
    int steps = 0;
    while (steps < limit && zr * zr + zi * zi <= 4) {
      float next = zr * zr - zi * zi + cr;
      zi = 2 * zr * zi + ci;
      zr = next;
      steps++;
    }
    counts[y * side + x] = steps;
  }

  @Kernel(fastMath = true)
  static void runFast(@Index int y, @Index int x, int side, float scale, int limit, int[] counts) {
    run(y, x, side, scale, limit, counts);
  }

  @Override
  public String size() {
    return side + "^2, " + limit + " steps";
  }

  @Override
  public List<Object> outputs() {
    return List.of(counts);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = MandelbrotLauncher.on(on.context);
    var dCounts = on.of(counts);
    return fastMath
        ? () -> launcher.runFast(side, side, side, scale, limit, dCounts)
        : () -> launcher.run(side, side, side, scale, limit, dCounts);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {side, side}, "mandelbrot", side, scale, limit, counts);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {side, side}, new InAparapi(this), counts);
  }

  @Override
  public int rows() {
    return side;
  }

  @Override
  public void java(int row) {
    for (int x = 0; x < side; x++) {
      run(row, x, side, scale, limit, counts);
    }
  }

  @Override
  public int rowStep() {
    return side > 512 ? 64 : 1;
  }

  /** Near the set's edge, any change in rounding changes the count. */
  @Override
  public double strays(boolean isExact) {
    return isExact ? 0 : 0.01;
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final int side;
    final int limit;
    final float scale;
    final int[] counts;

    InAparapi(Mandelbrot problem) {
      side = problem.side;
      limit = problem.limit;
      scale = problem.scale;
      counts = problem.counts;
    }

    @Override
    public void run() {
      int x = getGlobalId(0);
      int y = getGlobalId(1);
      float cr = -2f + x * scale;
      float ci = -1.25f + y * scale;
      float zr = 0;
      float zi = 0;
      int steps = 0;
      while (steps < limit && zr * zr + zi * zi <= 4) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        steps++;
      }
      counts[y * side + x] = steps;
    }
  }
}
