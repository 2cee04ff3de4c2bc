package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Mirror;
import dev.kilncl.benchmarks.harness.Section;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Tuner;
import dev.kilncl.benchmarks.harness.Workload;
import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** Turns each problem into a contest. */
public final class Suite {
  /** Makes a problem at its full size, or at one for a CPU. */
  private record Maker(String name, Function<Boolean, Problem> make) {}

  private static final List<Maker> PROBLEMS =
      List.of(
          new Maker("saxpy", Saxpy::new),
          new Maker("dot", Dot::new),
          new Maker("mandelbrot", Mandelbrot::new),
          new Maker("matmul", Matmul::new),
          new Maker("tiled", TiledMatmul::new),
          new Maker("nbody", Bodies::new),
          new Maker("options", Options::new),
          new Maker("convolution", Convolution::new),
          new Maker("stencil", Stencil::new),
          new Maker("transpose", Transpose::new),
          new Maker("histogram", Histogram::new),
          new Maker("spmv", Sparse::new));

  public static final Section ON_DEVICE =
      new Section(
          "suite",
          PROBLEMS.stream()
              .map(each -> new Workload(each.name(), bench -> onDevice(bench, each)))
              .toList(),
          List.of(
              Team.KILN,
              Team.HAND_WRITTEN,
              Team.KILN_FAST,
              Team.HAND_WRITTEN_FAST,
              Team.APARAPI,
              Team.PARALLEL_JAVA),
          List.of(
              new Section.Ratio("/ C", Team.KILN, Team.HAND_WRITTEN),
              new Section.Ratio("fast / C", Team.KILN_FAST, Team.HAND_WRITTEN_FAST),
              new Section.Ratio("/ Aparapi", Team.KILN_FAST, Team.APARAPI)));

  /** The index kernels on the JVM device. */
  public static final Section ON_JVM =
      new Section(
          "jvm",
          PROBLEMS.stream()
              .filter(each -> !each.name().equals("tiled"))
              .map(each -> new Workload("jvm-" + each.name(), bench -> onJvm(bench, each)))
              .toList(),
          List.of(Team.KILN, Team.PARALLEL_JAVA),
          List.of(new Section.Ratio("/ streams", Team.KILN, Team.PARALLEL_JAVA)));

  /** How long a loop on the JVM runs before it is timed. */
  private static final long JIT_NANOS = 500_000_000;

  private final Problem problem;
  private final Judge judge;

  private Suite(Problem problem) {
    this.problem = problem;
    judge = new Judge(problem);
  }

  private static Contest onDevice(Bench bench, Maker maker) {
    Suite suite = new Suite(maker.make().apply(bench.isLarge()));
    List<Contender> all = new ArrayList<>();
    var arrays = new KilnArrays(bench.kiln());
    var copies = new IdentityHashMap<Object, cl_mem>();
    all.add(suite.kiln(Team.KILN, arrays));
    all.add(suite.kiln(Team.KILN_FAST, arrays));
    for (Team team : List.of(Team.HAND_WRITTEN, Team.HAND_WRITTEN_FAST)) {
      cl_program program = bench.plain().build(maker.name() + ".cl", !team.isExact());
      var c = new HandWritten(bench.plain(), program, copies);
      suite.problem.handWritten(c);
      all.add(suite.tuned(team, c.tuner, c));
    }
    if (bench.aparapi().isPresent()) {
      var entry = new AparapiEntry(bench.aparapi().get(), bench.plain().isGpu());
      suite.problem.aparapi(entry);
      all.add(suite.tuned(Team.APARAPI, entry.tuner, entry));
    }
    all.add(suite.java());
    return new Contest(suite.problem.size(), all);
  }

  private static Contest onJvm(Bench bench, Maker maker) {
    Suite suite = new Suite(maker.make().apply(false));
    DeviceContext context = DeviceContext.open(Device.jvm());
    bench.cleanUps().push(context::close);
    List<Contender> both = List.of(suite.kiln(Team.KILN, new KilnArrays(context)), suite.java());
    for (Contender each : both) {
      long spent = 0;
      while (spent < JIT_NANOS) {
        spent += each.timed().run();
      }
    }
    return new Contest(suite.problem.size(), both);
  }

  private Contender kiln(Team team, KilnArrays arrays) {
    Runnable launch = problem.kiln(arrays, !team.isExact());
    Runnable run =
        () -> {
          launch.run();
          arrays.context.finish();
        };
    return new Contender(team, () -> reset(arrays), run, () -> isCorrect(team, arrays));
  }

  private Contender tuned(Team team, Tuner tuner, Mirror mirror) {
    return tuner.fastest(team, () -> reset(mirror), () -> isCorrect(team, mirror));
  }

  private Contender java() {
    Team team = Team.PARALLEL_JAVA;
    int step = problem.rowStep();
    return new Contender(team, judge::reset, judge::runInJava, () -> judge.accepts(team))
        .withShare(1.0 / step)
        .withNote(step == 1 ? "" : "timed on one row in " + step + ", and scaled up");
  }

  private void reset(Mirror mirror) {
    judge.reset();
    problem.outputs().forEach(mirror::put);
  }

  private boolean isCorrect(Team team, Mirror mirror) {
    problem.outputs().forEach(mirror::get);
    return judge.accepts(team);
  }
}
