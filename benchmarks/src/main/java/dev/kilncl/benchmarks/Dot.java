package dev.kilncl.benchmarks;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceFloats;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** A reduction over two arrays, timed until the value is on the host. */
final class Dot implements Workload {
  private static final int[] GROUPS_PER_UNIT = {2, 4, 8, 16, 32, 64};

  @Kernel(reduce = Reduction.SUM)
  static float dot(@Index int i, float[] x, float[] y) {
    return x[i] * y[i];
  }

  @Override
  public String name() {
    return "dot";
  }

  @Override
  public Contest prepare(Bench bench) {
    int n = bench.streamLength();
    float[] x = Parallel.randomFloats(n, 1);
    float[] y = Parallel.randomFloats(n, 2);
    double expected = 0;
    for (int i = 0; i < n; i++) {
      expected += dot(i, x, y);
    }
    return new Contest(
        n + " floats",
        kiln(bench, x, y, new Sum(expected)),
        handWritten(bench.plain(), x, y, new Sum(expected)),
        parallelJava(x, y, new Sum(expected)));
  }

  private static Contender kiln(Bench bench, float[] x, float[] y, Sum sum) {
    var launcher = DotLauncher.on(bench.kiln());
    DeviceFloats dx = bench.kiln().upload(x);
    DeviceFloats dy = bench.kiln().upload(y);
    return new Contender(
        Team.KILN, sum::clear, () -> sum.set(launcher.dot(x.length, dx, dy)), sum::isCorrect);
  }

  private static Contender handWritten(PlainOpenCl plain, float[] x, float[] y, Sum sum) {
    int units = plain.computeUnits();
    int maxGroups = units * GROUPS_PER_UNIT[GROUPS_PER_UNIT.length - 1];
    cl_program program = plain.build("dot.cl");
    cl_mem dx = plain.upload(x);
    cl_mem dy = plain.upload(y);
    cl_mem partials = plain.allocate(maxGroups);
    FloatBuffer host =
        ByteBuffer.allocateDirect(maxGroups * Float.BYTES)
            .order(ByteOrder.nativeOrder())
            .asFloatBuffer();

    var tuner = new Tuner(plain);
    for (String form : List.of("strided", "blocked")) {
      cl_kernel kernel = plain.kernel(program, "dot4_" + form, x.length / 4, dx, dy, partials);
      for (int size : tuner.groupSizes()) {
        for (int perUnit : GROUPS_PER_UNIT) {
          int groups = units * perUnit;
          long[] grid = {(long) groups * size};
          long[] group = {size};
          tuner.tryRun(
              form + " float4 in " + groups + " groups of " + size,
              () -> {
                plain.enqueue(kernel, grid, group);
                plain.read(partials, host, groups);
                sum.set(total(host, groups));
              });
        }
      }
    }
    return tuner.fastest(sum::clear, sum::isCorrect);
  }

  private static double total(FloatBuffer values, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) {
      total += values.get(i);
    }
    return total;
  }

  private static Contender parallelJava(float[] x, float[] y, Sum sum) {
    Parallel.BlockSum block =
        (from, to) -> {
          float total = 0;
          for (int i = from; i < to; i++) {
            total += dot(i, x, y);
          }
          return total;
        };
    return new Contender(
        Team.PARALLEL_JAVA,
        sum::clear,
        () -> sum.set(Parallel.sumBlocks(x.length, block)),
        sum::isCorrect);
  }

  /** A contender's last result. Each adds in its own order, so the last digits may differ. */
  private static final class Sum {
    private final double expected;
    private double value;

    Sum(double expected) {
      this.expected = expected;
    }

    void clear() {
      value = Double.NaN;
    }

    void set(double result) {
      value = result;
    }

    boolean isCorrect() {
      return Math.abs(value - expected) <= 1e-5 * expected;
    }
  }
}
