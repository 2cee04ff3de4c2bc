package dev.kilncl.benchmarks.products;

import dev.kilncl.algorithms.Algorithms;
import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.benchmarks.harness.Section;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Workload;
import dev.kilncl.runtime.DeviceFloats;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Turns each triple loop into a contest with {@link Algorithms#matmul} of the same size. */
public final class Products {
  public static final Section ALL =
      new Section(
          "products",
          List.of(
              row("a-b", TripleLoops::plain, on -> on::plain, on -> on::plainFast),
              row(
                  "at-b",
                  TripleLoops::firstTransposed,
                  on -> on::firstTransposed,
                  on -> on::firstTransposedFast),
              row(
                  "a-bt",
                  TripleLoops::secondTransposed,
                  on -> on::secondTransposed,
                  on -> on::secondTransposedFast),
              row(
                  "at-bt",
                  TripleLoops::bothTransposed,
                  on -> on::bothTransposed,
                  on -> on::bothTransposedFast),
              row("c-plus-a-b", TripleLoops::adding, on -> on::adding, on -> on::addingFast)),
          List.of(Team.KILN, Team.KILN_FAST, Team.ALGORITHM),
          List.of(
              new Section.Ratio("of matmul", Team.ALGORITHM, Team.KILN),
              new Section.Ratio("if fast", Team.ALGORITHM, Team.KILN_FAST)));

  /** How many elements of a product are checked. */
  private static final int SAMPLES = 500;

  /** How far an element may be from Java's where the rounding is free, as a part of the side. */
  private static final double TOLERANCE = 1e-5;

  private interface InJava {
    void run(int i, int j, int n, float[] a, float[] b, float[] c);
  }

  private interface Launch {
    void run(int rows, int columns, int n, DeviceFloats a, DeviceFloats b, DeviceFloats c);
  }

  private final Bench bench;
  private final KilnArrays on;
  private final int n;
  private final float[] a;
  private final float[] b;
  private final float[] c;

  private Products(Bench bench) {
    this.bench = bench;
    on = new KilnArrays(bench.kiln());
    n = bench.isLarge() ? 4096 : 512;
    a = Parallel.randomFloats(n * n, 1);
    b = Parallel.randomFloats(n * n, 2);
    c = new float[n * n];
  }

  private static Workload row(
      String name,
      InJava java,
      Function<TripleLoopsLauncher, Launch> exact,
      Function<TripleLoopsLauncher, Launch> fast) {
    return new Workload(
        name,
        bench -> {
          Products products = new Products(bench);
          TripleLoopsLauncher launcher = TripleLoopsLauncher.on(bench.kiln());
          return new Contest(
              products.n + " x " + products.n,
              products.enter(Team.KILN, exact.apply(launcher), java),
              products.enter(Team.KILN_FAST, fast.apply(launcher), java),
              products.enter(
                  Team.ALGORITHM, Algorithms.on(bench.kiln())::matmul, TripleLoops::plain));
        });
  }

  private Contender enter(Team team, Launch launch, InJava java) {
    return new Contender(
        team,
        () -> on.of(c).fill(0),
        bench.finished(() -> launch.run(n, n, n, on.of(a), on.of(b), on.of(c))),
        () -> isNear(java, team.isExact() ? 0 : TOLERANCE * n));
  }

  private boolean isNear(InJava java, double tolerance) {
    float[] found = on.of(c).download();
    return new SplittableRandom(1)
        .ints(SAMPLES, 0, c.length)
        .allMatch(
            at -> {
              c[at] = 0;
              java.run(at / n, at % n, n, a, b, c);
              return Math.abs(found[at] - c[at]) <= tolerance;
            });
  }
}
