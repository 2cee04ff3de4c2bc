package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** A reduction over two arrays, timed until the value is on the host. */
final class Dot implements Problem {
  private static final int ROW = 1 << 14;
  private static final int[] GROUPS_PER_UNIT = {2, 4, 8, 16, 32, 64};
  private static final int[] APARAPI_GROUPS = {16, 512, 1024, 2048, 4096};
  private static final int MAX_GROUPS = 1 << 15;

  private final int n;
  private final float[] x;
  private final float[] y;
  private final float[] rowSums;
  private final float[] total = {Float.NaN};

  Dot(boolean isLarge) {
    n = isLarge ? 1 << 26 : 1 << 23;
    x = Parallel.randomFloats(n, 1);
    y = Parallel.randomFloats(n, 2);
    rowSums = new float[n / ROW];
  }

  @Kernel(reduce = Reduction.SUM)
  static float run(@Index int i, float[] x, float[] y) {
    return x[i] * y[i];
  }

  @Kernel(reduce = Reduction.SUM, fastMath = true)
  static float runFast(@Index int i, float[] x, float[] y) {
    return run(i, x, y);
  }

  @Override
  public String size() {
    return n + " floats";
  }

  @Override
  public List<Object> outputs() {
    return List.of(total);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = DotLauncher.on(on.context);
    var dX = on.of(x);
    var dY = on.of(y);
    return fastMath
        ? () -> total[0] = launcher.runFast(n, dX, dY)
        : () -> total[0] = launcher.run(n, dX, dY);
  }

  @Override
  public void handWritten(HandWritten c) {
    cl_mem partials = c.plain.allocate(MAX_GROUPS);
    FloatBuffer host =
        ByteBuffer.allocateDirect(MAX_GROUPS * Float.BYTES)
            .order(ByteOrder.nativeOrder())
            .asFloatBuffer();
    for (String name : List.of("dot4_strided", "dot4_blocked")) {
      cl_kernel kernel = c.kernel(name, n / 4, x, y, partials);
      for (long[] group : c.tuner.groups(c.plain.maxGroupSize(), n)) {
        for (int perUnit : GROUPS_PER_UNIT) {
          int groups = Math.min(c.plain.computeUnits() * perUnit, MAX_GROUPS);
          long[] grid = {groups * group[0]};
          c.tuner.tryRun(
              name + " x " + groups,
              group,
              () -> {
                c.plain.enqueue(kernel, grid, group);
                c.plain.read(partials, host, groups);
                add(host, groups);
              });
        }
      }
    }
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    var kernel = new InAparapi(this);
    for (long[] group : aparapi.tuner.groups(aparapi.enter(kernel, x, y, kernel.partials), n)) {
      for (int groups : APARAPI_GROUPS) {
        var range = aparapi.aparapi.range(new long[] {groups * group[0]}, group);
        aparapi.tuner.tryRun(
            "strided x " + groups,
            group,
            () -> {
              kernel.execute(range).get(kernel.partials);
              add(FloatBuffer.wrap(kernel.partials), groups);
            });
      }
    }
  }

  @Override
  public int rows() {
    return n / ROW;
  }

  @Override
  public void java(int row) {
    float sum = 0;
    for (int i = row * ROW; i < (row + 1) * ROW; i++) {
      sum += run(i, x, y);
    }
    rowSums[row] = sum;
  }

  @Override
  public void afterRows() {
    add(FloatBuffer.wrap(rowSums), rowSums.length);
  }

  /** Each rival adds in its own order. */
  @Override
  public double tolerance(boolean isExact) {
    return 1e-4;
  }

  private void add(FloatBuffer values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += values.get(i);
    }
    total[0] = (float) sum;
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final int n;
    final float[] x;
    final float[] y;
    final float[] partials = new float[APARAPI_GROUPS[APARAPI_GROUPS.length - 1]];
    @Local final float[] tree = new float[1024];

    InAparapi(Dot problem) {
      n = problem.n;
      x = problem.x;
      y = problem.y;
    }

    @Override
    public void run() {
      float sum = 0;
      for (int i = getGlobalId(); i < n; i += getGlobalSize()) {
        sum += x[i] * y[i];
      }
      int item = getLocalId();
      tree[item] = sum;
      for (int reach = getLocalSize() / 2; reach > 0; reach /= 2) {
        localBarrier();
        if (item < reach) {
          tree[item] = tree[item] + tree[item + reach];
        }
      }
      if (item == 0) {
        partials[getGroupId()] = tree[0];
      }
    }
  }
}
