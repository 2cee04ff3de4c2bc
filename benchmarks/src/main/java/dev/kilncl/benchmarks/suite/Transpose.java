package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** Turns a matrix over without tiles, so that either its reads or its writes are scattered. */
final class Transpose implements Problem {
  private final int side;
  private final float[] in;
  private final float[] out;

  Transpose(boolean isLarge) {
    side = isLarge ? 8192 : 2048;
    in = Parallel.randomFloats(side * side, 1);
    out = Problem.unwritten(in.length);
  }

  @Kernel
  static void run(@Index int row, @Index int column, int side, float[] in, float[] out) {
    out[column * side + row] = in[row * side + column];
  }

  @Kernel(fastMath = true)
  static void runFast(@Index int row, @Index int column, int side, float[] in, float[] out) {
    run(row, column, side, in, out);
  }

  @Override
  public String size() {
    return side + "^2";
  }

  @Override
  public List<Object> outputs() {
    return List.of(out);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = TransposeLauncher.on(on.context);
    var dIn = on.of(in);
    var dOut = on.of(out);
    return fastMath
        ? () -> launcher.runFast(side, side, side, dIn, dOut)
        : () -> launcher.run(side, side, side, dIn, dOut);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {side, side}, "by_writes", side, in, out);
    c.tryGrid(new long[] {side, side}, "by_reads", side, in, out);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {side, side}, new InAparapi(this), in, out);
  }

  @Override
  public int rows() {
    return side;
  }

  @Override
  public void java(int row) {
    for (int x = 0; x < side; x++) {
      run(x, row, side, in, out);
    }
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final int side;
    final float[] in;
    final float[] out;

    InAparapi(Transpose problem) {
      side = problem.side;
      in = problem.in;
      out = problem.out;
    }

    @Override
    public void run() {
      int row = getGlobalId(0);
      int column = getGlobalId(1);
      out[column * side + row] = in[row * side + column];
    }
  }
}
