package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** One step of heat flowing through a cube, whose faces keep their temperature. */
final class Stencil implements Problem {
  private final int side;
  private final float[] in;
  private final float[] out;

  Stencil(boolean isLarge) {
    side = isLarge ? 512 : 128;
    in = Parallel.randomFloats(side * side * side, 1);
    out = Problem.unwritten(in.length);
  }

  @Kernel
  static void run(@Index int z, @Index int y, @Index int x, int side, float[] in, float[] out) {
    int plane = side * side;
    int at = z * plane + y * side + x;
    if (x == 0 || y == 0 || z == 0 || x == side - 1 || y == side - 1 || z == side - 1) {
      out[at] = in[at];
    } else {
      out[at] =
          0.4f * in[at]
              + 0.1f
                  * (in[at - 1]
                      + in[at + 1]
                      + in[at - side]
                      + in[at + side]
                      + in[at - plane]
                      + in[at + plane]);
    }
  }

  @Kernel(fastMath = true)
  static void runFast(@Index int z, @Index int y, @Index int x, int side, float[] in, float[] out) {
    run(z, y, x, side, in, out);
  }

  @Override
  public String size() {
    return side + "^3";
  }

  @Override
  public List<Object> outputs() {
    return List.of(out);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = StencilLauncher.on(on.context);
    var dIn = on.of(in);
    var dOut = on.of(out);
    return fastMath
        ? () -> launcher.runFast(side, side, side, side, dIn, dOut)
        : () -> launcher.run(side, side, side, side, dIn, dOut);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {side, side, side}, "stencil", side, in, out);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {side, side, side}, new InAparapi(this), in, out);
  }

  @Override
  public int rows() {
    return side * side;
  }

  @Override
  public void java(int row) {
    int z = row / side;
    int y = row % side;
    for (int x = 0; x < side; x++) {
      run(z, y, x, side, in, out);
    }
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final int side;
    final float[] in;
    final float[] out;

    InAparapi(Stencil problem) {
      side = problem.side;
      in = problem.in;
      out = problem.out;
    }

    @Override
    public void run() {
      int x = getGlobalId(0);
      int y = getGlobalId(1);
      int z = getGlobalId(2);
      int plane = side * side;
      int at = z * plane + y * side + x;
      if (x == 0 || y == 0 || z == 0 || x == side - 1 || y == side - 1 || z == side - 1) {
        out[at] = in[at];
      } else {
        out[at] =
            0.4f * in[at]
                + 0.1f
                    * (in[at - 1]
                        + in[at + 1]
                        + in[at - side]
                        + in[at + side]
                        + in[at - plane]
                        + in[at + plane]);
      }
    }
  }
}
