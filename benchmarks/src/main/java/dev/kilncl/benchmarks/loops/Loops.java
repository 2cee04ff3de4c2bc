package dev.kilncl.benchmarks.loops;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.benchmarks.harness.Section;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Workload;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Turns each loop into a contest with the driver's copy of as many bytes, and with Java. */
public final class Loops {
  public static final Section ALL =
      new Section(
          "loops",
          List.of(
              row("row-dot", Statistics::rowDot),
              row("row-max", Statistics::rowMax),
              row("row-argmax", Statistics::rowArgMax),
              row("few-rows", Statistics::countAbove),
              row("column-means", Statistics::columnMeans),
              row("column-variance", Statistics::columnVariance),
              row("running-sums", Statistics::runningSums),
              row("moving-average", Statistics::movingAverage),
              row("weighted-bins", Statistics::weightedBins),
              row("grey", Images::grey),
              row("lookup", Images::lookUp),
              row("life", Images::life),
              row("gradient", Images::gradient),
              row("halve", Images::halve),
              row("planes", Images::planes),
              row("heat", Simulation::heat),
              row("advect", Simulation::advect),
              row("particles", Simulation::particles),
              row("recurrence", Simulation::smoothDown),
              row("segment-sums", SparseData::segmentSums),
              row("csr", SparseData::compressedRows),
              row("gather-rows", SparseData::gatherRows),
              row("softmax", Networks::softmax),
              row("layer-norm", Networks::layerNorm),
              row("bias-relu", Networks::biasRelu),
              row("max-pool", Networks::maxPool),
              row("int8-matvec", Networks::quantised)),
          List.of(Team.KILN, Team.JOCL, Team.PARALLEL_JAVA),
          List.of(
              new Section.Ratio("of copy", Team.JOCL, Team.KILN),
              new Section.Ratio("/ streams", Team.KILN, Team.PARALLEL_JAVA)));

  private final List<Object> outputs;
  private final List<Object> initial;
  private final List<Object> expected;
  private final double tolerance;

  private Loops(Loop loop, List<Object> outputs) {
    this.outputs = outputs;
    tolerance = loop.tolerance();
    initial = snapshot();
    loop.java().run();
    expected = snapshot();
  }

  private static Workload row(String name, BiFunction<Data, KilnArrays, Loop> make) {
    return new Workload(name, bench -> contest(bench, make));
  }

  private static Contest contest(Bench bench, BiFunction<Data, KilnArrays, Loop> make) {
    Data data = new Data(bench.isLarge() ? 1 << 27 : 1 << 23);
    KilnArrays on = new KilnArrays(bench.kiln());
    Loop loop = make.apply(data, on);
    Loops judge = new Loops(loop, data.outputs);
    Runnable reset =
        () -> {
          judge.reset();
          data.outputs.forEach(on::put);
        };
    BooleanSupplier isCorrect =
        () -> {
          data.outputs.forEach(on::get);
          return judge.accepts();
        };
    return new Contest(
        loop.size(),
        new Contender(Team.KILN, reset, bench.finished(loop.kiln()), isCorrect),
        bench.copy(Parallel.randomFloats((int) (data.bytesMoved() / 2 / Float.BYTES), 0)),
        new Contender(Team.PARALLEL_JAVA, judge::reset, loop.java(), judge::accepts));
  }

  private List<Object> snapshot() {
    List<Object> copies = new ArrayList<>();
    for (Object output : outputs) {
      int length = Array.getLength(output);
      Object copy = Array.newInstance(output.getClass().getComponentType(), length);
      System.arraycopy(output, 0, copy, 0, length);
      copies.add(copy);
    }
    return copies;
  }

  private void reset() {
    for (int i = 0; i < outputs.size(); i++) {
      System.arraycopy(initial.get(i), 0, outputs.get(i), 0, Array.getLength(outputs.get(i)));
    }
  }

  private boolean accepts() {
    return IntStream.range(0, outputs.size())
        .allMatch(
            i ->
                tolerance == 0
                    ? Objects.deepEquals(outputs.get(i), expected.get(i))
                    : isNear((float[]) outputs.get(i), (float[]) expected.get(i)));
  }

  private boolean isNear(float[] found, float[] right) {
    double largest =
        IntStream.range(0, right.length)
            .parallel()
            .mapToDouble(i -> Math.abs(right[i]))
            .max()
            .orElse(0);
    return IntStream.range(0, right.length)
        .parallel()
        .allMatch(i -> Math.abs(found[i] - right[i]) <= tolerance * largest);
  }
}
