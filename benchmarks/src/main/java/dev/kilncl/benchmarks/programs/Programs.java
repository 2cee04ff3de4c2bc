package dev.kilncl.benchmarks.programs;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.Race;
import dev.kilncl.benchmarks.harness.Section;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Workload;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceValue;
import dev.kilncl.samples.ConjugateGradient;
import dev.kilncl.samples.ConjugateGradientLauncher;
import dev.kilncl.samples.Transformer;
import dev.kilncl.samples.TransformerLauncher;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Times the samples that are programs. Each must give what its own method gives on the JVM. */
public final class Programs {
  public static final Section ALL =
      new Section(
          "programs",
          List.of(
              new Workload("ring", Ring::contest),
              new Workload("solver", Programs::solver),
              new Workload("decode", Programs::decode),
              new Workload("darkroom", bench -> new Pictures(bench).darkroom()),
              new Workload("drawing", bench -> new Pictures(bench).drawing()),
              new Workload("clusters", bench -> new Pictures(bench).clusters())),
          List.of(Team.PROGRAM, Team.KERNELS, Team.PARALLEL_JAVA),
          List.of(new Section.Ratio("/ kernels", Team.PROGRAM, Team.KERNELS)));

  private static final int ROUNDS = 100;

  private Programs() {}

  /** The time is that of one round. */
  private static Contest solver(Bench bench) {
    DeviceContext context = bench.kiln();
    int side = bench.isLarge() ? 1000 : 100;
    ConjugateGradient.Matrix matrix = ConjugateGradient.Matrix.poisson(side);
    double[] wanted = new SplittableRandom(1).doubles(side * (long) side).toArray();
    double[] expected = new double[wanted.length];
    Runnable inJava =
        () -> {
          Arrays.fill(expected, 0);
          ConjugateGradient.solve(matrix, wanted, expected, 0, ROUNDS);
        };
    inJava.run();
    DeviceValue<ConjugateGradient.Matrix> a = context.uploadValue(matrix);
    DeviceDoubles b = context.upload(wanted);
    DeviceDoubles x = context.doubles(wanted.length);
    Function<Runnable, Runnable> fromZero =
        solve ->
            bench.finished(
                () -> {
                  x.fill(0);
                  solve.run();
                });
    Function<Boolean, Contender> byHand =
        fuses ->
            new Contender(
                    Team.KERNELS,
                    () -> {},
                    fromZero.apply(() -> SolverKernels.solve(context, a, b, x, ROUNDS, fuses)),
                    () -> areClose(x.download(), expected, 1e-9))
                .withShare(ROUNDS)
                .withNote(fuses ? "three kernels a round" : "four kernels a round");
    return new Contest(
        wanted.length + " unknowns",
        new Contender(
                Team.PROGRAM,
                () -> {},
                fromZero.apply(
                    () -> ConjugateGradientLauncher.on(context).solve(a, b, x, 0, ROUNDS)),
                () -> areClose(x.download(), expected, 1e-9))
            .withShare(ROUNDS),
        fastest(List.of(byHand.apply(false), byHand.apply(true))),
        new Contender(Team.PARALLEL_JAVA, () -> {}, inJava, () -> true).withShare(ROUNDS));
  }

  private static Contender fastest(List<Contender> contenders) {
    return Race.medianMillis(contenders, Contender::timed, 5, Duration.ofMillis(30))
        .entrySet()
        .stream()
        .min(Map.Entry.comparingByValue())
        .orElseThrow()
        .getKey();
  }

  /** The time is that of one token, on average over the first of a text. */
  private static Contest decode(Bench bench) {
    Transformer.Shape shape = bench.isLarge() ? Transformer.Shape.LARGE : Transformer.Shape.SMALL;
    int tokens = Math.min(shape.context(), 128);
    Transformer.Model weights = Transformer.Model.random(shape, 1);
    DeviceValue<Transformer.Model> model = bench.kiln().uploadValue(weights);
    DeviceValue<Transformer.Cache> cache = bench.kiln().uploadValue(Transformer.Cache.empty(shape));
    DeviceFloats logits = bench.kiln().floats(shape.vocabulary());
    TransformerLauncher programs = TransformerLauncher.on(bench.kiln());
    Runnable text =
        () -> {
          int token = 1;
          for (int position = 0; position < tokens; position++) {
            token = programs.decode(model, cache, token, position, logits);
          }
        };
    return new Contest(
        shape.layers() + " x " + shape.width(),
        new Contender(
                Team.PROGRAM,
                () -> {},
                text,
                () -> {
                  float[] expected = new float[shape.vocabulary()];
                  Transformer.decode(weights, cache.download(), 7, tokens - 1, expected);
                  programs.decode(model, cache, 7, tokens - 1, logits);
                  return areClose(widened(logits.download()), widened(expected), 1e-3);
                })
            .withShare(tokens));
  }

  private static double[] widened(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }

  /** Takes the error that is allowed, as a share of the largest element. */
  private static boolean areClose(double[] found, double[] expected, double share) {
    double most = share * Arrays.stream(expected).map(Math::abs).max().orElseThrow();
    return IntStream.range(0, found.length).allMatch(i -> Math.abs(found[i] - expected[i]) <= most);
  }
}
