package dev.kilncl.benchmarks.programs;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Timed;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The README's program, on a Java array of noise. */
final class Ring {
  private static final float LIMIT = 0.8f;

  private Ring() {}

  @Kernel
  static int cool(float[] ring, float limit) {
    int n = ring.length;
    int steps = 0;
    for (; IntStream.range(0, n).parallel().anyMatch(i -> ring[i] > limit); steps++) {
      float[] old = ring.clone();
      IntStream.range(0, n)
          .parallel()
          .forEach(i -> ring[i] = (old[(i + n - 1) % n] + old[i] + old[(i + 1) % n]) / 3);
    }
    return steps;
  }

  static Contest contest(Bench bench) {
    float[] start = new float[bench.isLarge() ? 1 << 24 : 1 << 16];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < start.length; i++) {
      start[i] = random.nextFloat();
    }
    float[] expected = start.clone();
    int steps = cool(expected, LIMIT);
    return new Contest(
        start.length + " x " + steps,
        enter(
            Team.PROGRAM, start, expected, ring -> RingLauncher.on(bench.kiln()).cool(ring, LIMIT)),
        enter(Team.PARALLEL_JAVA, start, expected, ring -> cool(ring, LIMIT)));
  }

  private static Contender enter(
      Team team, float[] start, float[] expected, Consumer<float[]> run) {
    float[] ring = new float[start.length];
    Timed timed =
        () -> {
          System.arraycopy(start, 0, ring, 0, ring.length);
          long begin = System.nanoTime();
          run.accept(ring);
          return System.nanoTime() - begin;
        };
    return new Contender(team, () -> {}, timed, () -> Arrays.equals(ring, expected), 1, "");
  }
}
