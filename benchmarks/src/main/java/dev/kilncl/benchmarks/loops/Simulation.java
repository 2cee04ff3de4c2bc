package dev.kilncl.benchmarks.loops;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** Steps of simulations on grids and particles. */
final class Simulation {
  private Simulation() {}

  @Kernel
  static void heat(@Index int y, @Index int x, int width, int height, double[] in, double[] out) {
    int at = y * width + x;
    if (y > 0 && y < height - 1 && x > 0 && x < width - 1) {
      out[at] = 0.25 * (in[at - 1] + in[at + 1] + in[at - width] + in[at + width]);
    }
  }

  static Loop heat(Data data, KilnArrays on) {
    int width = Data.side(data.elements / 2);
    int height = width;
    double[] in = data.doubles(height * width);
    double[] out = data.output(new double[height * width]);
    var launcher = SimulationLauncher.on(on.context);
    return new Loop(
        Loop.size(height, width),
        () -> launcher.heat(height, width, width, height, on.of(in), on.of(out)),
        () ->
            Parallel.forRows(
                height,
                y -> {
                  for (int x = 0; x < width; x++) {
                    heat(y, x, width, height, in, out);
                  }
                }));
  }

  @Kernel
  static void advect(@Index int i, int width, int height, float[] in, float[] out) {
    int y = i / width;
    int x = i % width;
    float west = in[y * width + Math.floorMod(x - 1, width)];
    float north = in[Math.floorMod(y - 1, height) * width + x];
    out[i] = 0.5f * in[i] + 0.3f * west + 0.2f * north;
  }

  static Loop advect(Data data, KilnArrays on) {
    int width = Data.side(data.elements);
    int height = width;
    float[] in = data.floats(height * width);
    float[] out = data.output(new float[height * width]);
    var launcher = SimulationLauncher.on(on.context);
    return new Loop(
        Loop.size(height, width),
        () -> launcher.advect(height * width, width, height, on.of(in), on.of(out)),
        () ->
            Parallel.forBlocks(
                height * width,
                (from, to) -> {
                  for (int i = from; i < to; i++) {
                    advect(i, width, height, in, out);
                  }
                }));
  }

  @Kernel
  static void particles(@Index int i, float step, float[] positions, float[] velocities) {
    velocities[3 * i + 2] -= 9.81f * step;
    for (int axis = 0; axis < 3; axis++) {
      positions[3 * i + axis] += step * velocities[3 * i + axis];
    }
  }

  static Loop particles(Data data, KilnArrays on) {
    int n = data.elements / 6;
    float step = 0.01f;
    float[] positions = data.output(data.floats(3 * n));
    float[] velocities = data.output(data.floats(3 * n));
    var launcher = SimulationLauncher.on(on.context);
    return new Loop(
        n + " particles",
        () -> launcher.particles(n, step, on.of(positions), on.of(velocities)),
        () ->
            Parallel.forBlocks(
                n,
                (from, to) -> {
                  for (int i = from; i < to; i++) {
                    particles(i, step, positions, velocities);
                  }
                }));
  }

  @Kernel
  static void smoothDown(@Index int column, int rows, int n, float[] a, float[] out) {
    out[column] = a[column];
    for (int row = 1; row < rows; row++) {
      out[row * n + column] = 0.9f * out[(row - 1) * n + column] + 0.1f * a[row * n + column];
    }
  }

  static Loop smoothDown(Data data, KilnArrays on) {
    int n = 100_003;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    float[] out = data.output(new float[rows * n]);
    var launcher = SimulationLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.smoothDown(n, rows, n, on.of(a), on.of(out)),
        () -> Parallel.forRows(n, column -> smoothDown(column, rows, n, a, out)));
  }
}
