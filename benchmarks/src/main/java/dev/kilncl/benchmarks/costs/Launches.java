package dev.kilncl.benchmarks.costs;

import dev.kilncl.benchmarks.harness.Aparapi;
import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.benchmarks.harness.PlainOpenCl;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceFloats;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** Launches saxpy and waits: on tiny device arrays, and on large Java arrays with their copies. */
final class Launches {
  static final float A = 1.7f;
  static final long[] GROUP = {256};
  private static final int TINY = 4096;

  /** Enough for the JIT compiler to be done with each rival. */
  private static final int WARM_UP_RUNS = 30_000;

  private final float[] x;
  private final float[] y;
  private final float[] initial;

  private Launches(float[] x) {
    this.x = x;
    initial = Parallel.randomFloats(x.length, 2);
    y = initial.clone();
  }

  @Kernel
  static void saxpy(@Index int i, float a, float[] x, float[] y) {
    y[i] = a * x[i] + y[i];
  }

  static Contest onDeviceArrays(Bench bench) {
    Launches data = new Launches(Parallel.randomFloats(TINY, 1));
    var launcher = LaunchesLauncher.on(bench.kiln());
    DeviceFloats dx = bench.kiln().upload(data.x);
    DeviceFloats dy = bench.kiln().upload(data.y);
    Runnable launch = bench.finished(() -> launcher.saxpy(TINY, A, dx, dy));
    List<Contender> all = new ArrayList<>();
    all.add(data.contender(Team.KILN, () -> dy.upload(data.y), launch, () -> dy.download(data.y)));
    all.add(data.jocl(bench.plain(), false));
    bench.aparapi().ifPresent(aparapi -> all.add(data.aparapi(aparapi, false)));
    all.forEach(each -> repeat(each.timed()::run));
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    repeat(launch);
    long bytes = (threads.getCurrentThreadAllocatedBytes() - before) / WARM_UP_RUNS;
    all.set(0, all.get(0).withNote("a launch and its wait allocate " + bytes + " bytes"));
    return new Contest(TINY + " floats", all);
  }

  static Contest onJavaArrays(Bench bench) {
    Launches data = new Launches(Copies.values(bench));
    var launcher = LaunchesLauncher.on(bench.kiln());
    Runnable launch = () -> launcher.saxpy(data.x.length, A, data.x, data.y);
    List<Contender> all = new ArrayList<>();
    all.add(data.contender(Team.KILN, () -> {}, launch, () -> {}));
    // Each has its own arrays, since Aparapi has the driver pin those that it uses.
    all.add(new Launches(data.x.clone()).jocl(bench.plain(), true));
    bench
        .aparapi()
        .ifPresent(aparapi -> all.add(new Launches(data.x.clone()).aparapi(aparapi, true)));
    return new Contest(data.x.length + " floats", all);
  }

  private static void repeat(Runnable run) {
    for (int i = 0; i < WARM_UP_RUNS; i++) {
      run.run();
    }
  }

  private Contender jocl(PlainOpenCl plain, boolean copies) {
    cl_mem dx = plain.upload(x);
    cl_mem dy = plain.upload(y);
    cl_kernel kernel = plain.kernel(plain.build("saxpy.cl", false), "saxpy");
    long[] grid = {x.length};
    Runnable run =
        () -> {
          if (copies) {
            plain.write(dx, x);
            plain.write(dy, y);
          }
          plain.setArguments(kernel, A, dx, dy);
          plain.enqueue(kernel, grid, GROUP);
          if (copies) {
            plain.read(dy, y);
          } else {
            plain.finish();
          }
        };
    return contender(Team.JOCL, () -> plain.write(dy, y), run, () -> plain.read(dy, y));
  }

  private Contender aparapi(Aparapi aparapi, boolean copies) {
    var kernel = new InAparapi(x, y);
    kernel.setExplicit(true);
    aparapi.compile(kernel);
    var range = aparapi.range(new long[] {x.length}, GROUP);
    Runnable run =
        copies ? () -> kernel.put(x).put(y).execute(range).get(y) : () -> kernel.execute(range);
    return contender(Team.APARAPI, () -> kernel.put(x).put(y), run, () -> kernel.get(y));
  }

  private Contender contender(Team team, Runnable put, Runnable run, Runnable get) {
    Runnable reset =
        () -> {
          System.arraycopy(initial, 0, y, 0, y.length);
          put.run();
        };
    BooleanSupplier isCorrect =
        () -> {
          get.run();
          double slack = team.isExact() ? 0 : 1e-6;
          return IntStream.range(0, y.length)
              .parallel()
              .allMatch(i -> Math.abs(y[i] - (A * x[i] + initial[i])) <= slack);
        };
    return new Contender(team, reset, run, isCorrect);
  }

  static final class InAparapi extends com.aparapi.Kernel {
    final float[] x;
    final float[] y;

    InAparapi(float[] x, float[] y) {
      this.x = x;
      this.y = y;
    }

    @Override
    public void run() {
      int i = getGlobalId();
      y[i] = A * x[i] + y[i];
    }
  }
}
