package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** Filters a picture, whose edges repeat, with weights that are known only at the launch. */
final class Convolution implements Problem {
  private final int radius;
  private final int side;
  private final float[] weights;
  private final float[] in;
  private final float[] out;

  Convolution(boolean isLarge) {
    radius = 3;
    side = isLarge ? 4096 : 512;
    weights = Parallel.randomFloats((2 * radius + 1) * (2 * radius + 1), 1);
    in = Parallel.randomFloats(side * side, 2);
    out = Problem.unwritten(side * side);
  }

  @Kernel
  static void run(
      @Index int y, @Index int x, int side, int radius, float[] weights, float[] in, float[] out) {
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++) {
      int row = Math.min(Math.max(y + dy, 0), side - 1);
      for (int dx = -radius; dx <= radius; dx++) {
        int column = Math.min(Math.max(x + dx, 0), side - 1);
        sum += weights[(dy + radius) * (2 * radius + 1) + dx + radius] * in[row * side + column];
      }
    }
    out[y * side + x] = sum;
  }

  @Kernel(fastMath = true)
  static void runFast(
      @Index int y, @Index int x, int side, int radius, float[] weights, float[] in, float[] out) {
    run(y, x, side, radius, weights, in, out);
  }

  @Override
  public String size() {
    return side + "^2, " + weights.length + " weights";
  }

  @Override
  public List<Object> outputs() {
    return List.of(out);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = ConvolutionLauncher.on(on.context);
    var dWeights = on.of(weights);
    var dIn = on.of(in);
    var dOut = on.of(out);
    return fastMath
        ? () -> launcher.runFast(side, side, side, radius, dWeights, dIn, dOut)
        : () -> launcher.run(side, side, side, radius, dWeights, dIn, dOut);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {side, side}, "convolution", side, radius, weights, in, out);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {side, side}, new InAparapi(this), weights, in, out);
  }

  @Override
  public int rows() {
    return side;
  }

  @Override
  public void java(int row) {
    for (int x = 0; x < side; x++) {
      run(row, x, side, radius, weights, in, out);
    }
  }

  @Override
  public int rowStep() {
    return side > 512 ? 8 : 1;
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final int radius;
    final int side;
    final float[] weights;
    final float[] in;
    final float[] out;

    InAparapi(Convolution problem) {
      radius = problem.radius;
      side = problem.side;
      weights = problem.weights;
      in = problem.in;
      out = problem.out;
    }

    @Override
    public void run() {
      int x = getGlobalId(0);
      int y = getGlobalId(1);
      float sum = 0;
      for (int dy = -radius; dy <= radius; dy++) {
        int row = min(max(y + dy, 0), side - 1);
        for (int dx = -radius; dx <= radius; dx++) {
          int column = min(max(x + dx, 0), side - 1);
          sum += weights[(dy + radius) * (2 * radius + 1) + dx + radius] * in[row * side + column];
        }
      }
      out[y * side + x] = sum;
    }
  }
}
