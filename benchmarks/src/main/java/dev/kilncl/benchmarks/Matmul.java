package dev.kilncl.benchmarks;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceFloats;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** The naive matrix product: two array accesses for each multiply, so every check shows. */
final class Matmul implements Workload {
  /** Java would take minutes for all rows of the large size, so it computes a sample. */
  private static final int SAMPLED_ROWS = 64;

  @Kernel
  static void multiply(@Index int row, @Index int column, int n, float[] a, float[] b, float[] c) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * b[k * n + column];
    }
    c[row * n + column] = sum;
  }

  @Override
  public String name() {
    return "matmul";
  }

  @Override
  public Contest prepare(Bench bench) {
    var problem = new Problem(bench.plain().isGpu() ? 4096 : 512);
    return new Contest(
        problem.n + " x " + problem.n,
        kiln(bench, problem),
        handWritten(bench.plain(), problem),
        parallelJava(problem));
  }

  private static Contender kiln(Bench bench, Problem problem) {
    var launcher = MatmulLauncher.on(bench.kiln());
    int n = problem.n;
    DeviceFloats a = bench.kiln().upload(problem.a);
    DeviceFloats b = bench.kiln().upload(problem.b);
    DeviceFloats c = bench.kiln().floats(n * n);
    return new Contender(
        Team.KILN,
        () -> c.upload(new float[n * n]),
        bench.finished(() -> launcher.multiply(n, n, n, a, b, c)),
        () -> problem.isProduct(c.download()));
  }

  private static Contender handWritten(PlainOpenCl plain, Problem problem) {
    int n = problem.n;
    cl_program program = plain.build("matmul.cl");
    cl_mem a = plain.upload(problem.a);
    cl_mem b = plain.upload(problem.b);
    cl_mem c = plain.allocate(n * n);
    var tuner = new Tuner(plain);
    tuner.trySquare("plain loop", plain.kernel(program, "matmul", n, a, b, c), n);
    tuner.trySquare("unrolled loop", plain.kernel(program, "matmul_unrolled", n, a, b, c), n);
    return tuner.fastest(
        () -> plain.write(c, new float[n * n]),
        () -> problem.isProduct(plain.readFloats(c, n * n)));
  }

  private static Contender parallelJava(Problem problem) {
    float[] c = new float[problem.n * problem.n];
    return new Contender(
            Team.PARALLEL_JAVA,
            () -> Arrays.fill(c, 0),
            () -> problem.multiplySample(c),
            () -> problem.matchesSample(c))
        .withShare((double) SAMPLED_ROWS / problem.n)
        .withNote("timed on " + SAMPLED_ROWS + " of " + problem.n + " rows, and scaled up");
  }

  private static final class Problem {
    final int n;
    final float[] a;
    final float[] b;
    private final float[] expected;

    Problem(int n) {
      this.n = n;
      a = Parallel.randomFloats(n * n, 1);
      b = Parallel.randomFloats(n * n, 2);
      expected = new float[n * n];
      multiplySample(expected);
    }

    void multiplySample(float[] c) {
      sampledRows()
          .parallel()
          .forEach(
              row -> {
                for (int column = 0; column < n; column++) {
                  multiply(row, column, n, a, b, c);
                }
              });
    }

    boolean matchesSample(float[] c) {
      return sampledRows()
          .map(row -> row * n)
          .allMatch(at -> Arrays.equals(c, at, at + n, expected, at, at + n));
    }

    /** The inputs are positive, so a zero is an element that was left out. */
    boolean isProduct(float[] c) {
      return matchesSample(c) && IntStream.range(0, c.length).allMatch(i -> c[i] > 0);
    }

    private IntStream sampledRows() {
      return IntStream.range(0, SAMPLED_ROWS).map(i -> i * (n - 1) / (SAMPLED_ROWS - 1));
    }
  }
}
