package dev.kilncl.benchmarks.costs;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.benchmarks.harness.PlainOpenCl;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Timed;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/**
 * Small launches of four kernels and one wait, as in the layers of a network. Each layer has arrays
 * of its own, works in place twice, and gathers twice, with checks that remain.
 */
public final class Chain {
  private static final int LAYERS = 25;
  private static final int LAUNCHES = 6 * LAYERS;
  private static final int N = 256;
  private static final int FIRST_CHAINS = 10;

  /** Enough for the JIT compiler to be done with each rival. */
  private static final int WARM_UP_CHAINS = 300;

  private final float[] input = Parallel.randomFloats(N, 1);
  private final float[][] weights = new float[LAYERS][];
  private final int[][] orders = new int[LAYERS][];

  private Chain() {
    Arrays.setAll(weights, layer -> Parallel.randomFloats(N, 2 + layer));
    Arrays.setAll(orders, layer -> new SplittableRandom(layer).ints(N, 0, N).toArray());
  }

  @Kernel
  static void multiply(@Index int i, float[] a, float[] b, float[] out) {
    out[i] = a[i] * b[i];
  }

  @Kernel
  static void gather(@Index int i, float[] x, int[] places, float[] out) {
    out[i] = x[places[i]];
  }

  @Kernel
  static void add(@Index int i, float[] a, float[] b, float[] out) {
    out[i] = a[i] + b[i];
  }

  @Kernel
  static void limit(@Index int i, float most, float[] x, float[] out) {
    out[i] = x[i] > most ? most : x[i];
  }

  static Contest warm(Bench bench) {
    Chain chain = new Chain();
    List<Contender> all = List.of(chain.kiln(bench.kiln()), chain.jocl(bench.plain()));
    all.forEach(each -> IntStream.range(0, WARM_UP_CHAINS).forEach(unused -> each.timed().run()));
    return new Contest(LAUNCHES + " launches", all);
  }

  static Contest cold(Bench bench) {
    String device = bench.kiln().device().name();
    Map<String, String> variables =
        Map.of("KILN_CACHE", bench.newFolder().toString(), "KILN_DEVICE", device);
    List<Contender> all = new ArrayList<>();
    for (Team team : List.of(Team.KILN, Team.JOCL)) {
      String[] printed = {""};
      Timed run =
          () -> {
            printed[0] = Child.run(variables, Chain.class.getName(), List.of(team.name(), device));
            return Long.parseLong(printed[0].lines().reduce("", (first, second) -> second));
          };
      all.add(
          new Contender(
              team, () -> {}, run, () -> printed[0].lines().anyMatch("true"::equals), 1, ""));
    }
    return new Contest(FIRST_CHAINS * LAUNCHES + " launches", all);
  }

  /**
   * Takes the name of a team and that of a device. Prints whether the result is right, and the
   * nanoseconds of the process's first chains. Each kernel has been built, and launched once.
   */
  public static void main(String[] args) {
    if (Team.valueOf(args[0]) == Team.KILN) {
      try (DeviceContext context = DeviceContext.open()) {
        report(new Chain().kiln(context));
      }
    } else {
      try (PlainOpenCl plain = PlainOpenCl.open(args[1])) {
        report(new Chain().jocl(plain));
      }
    }
  }

  private static void report(Contender contender) {
    long nanos = 0;
    for (int i = 0; i < FIRST_CHAINS; i++) {
      contender.reset().run();
      nanos += contender.timed().run();
    }
    System.out.println(contender.isCorrect().getAsBoolean());
    System.out.println(nanos);
  }

  private Contender kiln(DeviceContext context) {
    ChainLauncher kernels = ChainLauncher.on(context);
    DeviceFloats x = context.upload(input);
    DeviceFloats t = context.floats(N);
    DeviceFloats u = context.floats(N);
    List<DeviceFloats> w = Arrays.stream(weights).map(context::upload).toList();
    List<DeviceInts> order = Arrays.stream(orders).map(context::upload).toList();
    List<DeviceFloats> kept = Arrays.stream(weights).map(unused -> context.floats(N)).toList();
    kernels.multiply(N, x, x, t);
    kernels.gather(N, x, order.get(0), t);
    kernels.add(N, t, x, t);
    kernels.limit(N, 0, x, t);
    context.finish();
    Runnable run =
        () -> {
          for (int layer = 0; layer < LAYERS; layer++) {
            kernels.multiply(N, x, w.get(layer), t);
            kernels.gather(N, t, order.get(layer), u);
            kernels.add(N, u, w.get(layer), u);
            kernels.limit(N, layer, u, t);
            kernels.gather(N, t, order.get(layer), kept.get(layer));
            kernels.add(N, x, kept.get(layer), x);
          }
          context.finish();
        };
    return new Contender(
        Team.KILN, () -> x.upload(input), run, () -> Arrays.equals(x.download(), expected()));
  }

  private Contender jocl(PlainOpenCl plain) {
    cl_program program = plain.build("chain.cl", false);
    cl_mem x = plain.upload(input);
    cl_mem t = plain.allocate(N);
    cl_mem u = plain.allocate(N);
    List<cl_kernel> kernels = new ArrayList<>();
    for (int layer = 0; layer < LAYERS; layer++) {
      cl_mem w = plain.upload(weights[layer]);
      cl_mem order = plain.upload(orders[layer]);
      cl_mem kept = plain.allocate(N);
      kernels.add(plain.kernel(program, "multiply", x, w, t));
      kernels.add(plain.kernel(program, "gather", t, order, u));
      kernels.add(plain.kernel(program, "add", u, w, u));
      kernels.add(plain.kernel(program, "limit", (float) layer, u, t));
      kernels.add(plain.kernel(program, "gather", t, order, kept));
      kernels.add(plain.kernel(program, "add", x, kept, x));
    }
    long[] grid = {N};
    kernels.subList(0, 4).forEach(kernel -> plain.enqueue(kernel, grid, grid));
    plain.finish();
    Runnable run =
        () -> {
          for (cl_kernel kernel : kernels) {
            plain.enqueue(kernel, grid, grid);
          }
          plain.finish();
        };
    return new Contender(
        Team.JOCL, () -> plain.write(x, input), run, () -> plain.holds(x, expected()));
  }

  private float[] expected() {
    float[] x = input.clone();
    float[] t = new float[N];
    float[] u = new float[N];
    for (int each = 0; each < LAYERS; each++) {
      int layer = each;
      IntStream.range(0, N).forEach(i -> multiply(i, x, weights[layer], t));
      IntStream.range(0, N).forEach(i -> gather(i, t, orders[layer], u));
      IntStream.range(0, N).forEach(i -> add(i, u, weights[layer], u));
      IntStream.range(0, N).forEach(i -> limit(i, layer, u, t));
      IntStream.range(0, N).forEach(i -> gather(i, t, orders[layer], u));
      IntStream.range(0, N).forEach(i -> add(i, x, u, x));
    }
    return x;
  }
}
