package dev.kilncl.benchmarks;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceFloats;
import java.util.Arrays;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** Streams two arrays in and one out: bound by memory bandwidth. */
final class Saxpy implements Workload {
  private static final float A = 1.7f;
  private static final int TINY_LENGTH = 4096;

  private final boolean isTiny;

  /** A tiny one measures what it costs to launch and to wait. */
  Saxpy(boolean isTiny) {
    this.isTiny = isTiny;
  }

  @Kernel
  static void saxpy(@Index int i, float a, float[] x, float[] y) {
    y[i] = a * x[i] + y[i];
  }

  @Override
  public String name() {
    return isTiny ? "launch" : "saxpy";
  }

  @Override
  public Contest prepare(Bench bench) {
    int n = isTiny ? TINY_LENGTH : bench.streamLength();
    float[] x = Parallel.randomFloats(n, 1);
    float[] y = Parallel.randomFloats(n, 2);
    float[] expected = y.clone();
    for (int i = 0; i < n; i++) {
      saxpy(i, A, x, expected);
    }
    return new Contest(
        n + " floats",
        kiln(bench, x, y, expected),
        handWritten(bench.plain(), x, y, expected),
        parallelJava(x, y, expected));
  }

  private static Contender kiln(Bench bench, float[] x, float[] y, float[] expected) {
    var launcher = SaxpyLauncher.on(bench.kiln());
    DeviceFloats dx = bench.kiln().upload(x);
    DeviceFloats dy = bench.kiln().floats(y.length);
    return new Contender(
        Team.KILN,
        () -> dy.upload(y),
        bench.finished(() -> launcher.saxpy(x.length, A, dx, dy)),
        () -> Arrays.equals(dy.download(), expected));
  }

  private static Contender handWritten(PlainOpenCl plain, float[] x, float[] y, float[] expected) {
    cl_program program = plain.build("saxpy.cl");
    cl_mem dx = plain.upload(x);
    cl_mem dy = plain.upload(y);
    var tuner = new Tuner(plain);
    tuner.tryLine("float", plain.kernel(program, "saxpy", A, dx, dy), x.length);
    tuner.tryLine("float4", plain.kernel(program, "saxpy4", A, dx, dy), x.length / 4);
    return tuner.fastest(
        () -> plain.write(dy, y), () -> Arrays.equals(plain.readFloats(dy, y.length), expected));
  }

  private static Contender parallelJava(float[] x, float[] y, float[] expected) {
    float[] result = new float[y.length];
    Parallel.Block block =
        (from, to) -> {
          for (int i = from; i < to; i++) {
            saxpy(i, A, x, result);
          }
        };
    return new Contender(
        Team.PARALLEL_JAVA,
        () -> System.arraycopy(y, 0, result, 0, y.length),
        () -> Parallel.forBlocks(x.length, block),
        () -> Arrays.equals(result, expected));
  }
}
