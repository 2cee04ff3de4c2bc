package dev.kilncl.fuzz;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kilncl.fuzz.generate.Family;
import dev.kilncl.fuzz.generate.RandomKernel;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class FuzzTest {
  private static final int KERNELS = 30;
  private static final int GROUP_KERNELS = 10;
  private static final int TUNED_KERNELS = 20;
  private static final int NEST_KERNELS = 10;
  private static final int OBJECT_KERNELS = 12;
  private static final int MAP_KERNELS = 20;
  private static final int PROGRAMS = 6;

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(printed, true, UTF_8);

  /** Runs the first seeds of a family, and fails if any differs from the JVM. */
  private Counts matching(Family family, int kernels, int jobs) throws Exception {
    Counts counts = Campaign.run(family, 0, kernels, jobs, out);
    assertWithMessage("%s", printed.toString(UTF_8))
        .that(counts.get(Count.DIFFERENCES))
        .isEqualTo(0);
    return counts;
  }

  @Test
  void fixedSeedsMatchTheJvm() throws Exception {
    Counts counts = matching(Family.INDEX, KERNELS, 2);

    assertThat(counts.get(Count.KERNELS)).isEqualTo(KERNELS);
    assertThat(counts.get(Count.UNVERIFIABLE)).isEqualTo(0);
    // A generator that drifts into always faulting, or never, would pass and prove nothing.
    long launches = counts.get(Count.LAUNCHES);
    assertThat(counts.get(Count.NEVER_CLEAN)).isLessThan(KERNELS / 5);
    assertThat(counts.get(Count.FAULTED)).isGreaterThan(launches / 10);
    assertThat(counts.get(Count.FAULTED)).isLessThan(launches * 2 / 3);
    assertThat(counts.get(Count.FAST)).isGreaterThan(launches / 10);
    for (Count count :
        List.of(
            Count.UNCHECKED, Count.WIDE, Count.COVERING, Count.ON_DEVICE_ARRAYS, Count.ALIASED)) {
      assertWithMessage(count.label).that(counts.get(count)).isGreaterThan(0);
    }
  }

  @Test
  void fixedGroupSeedsMatchTheJvm() throws Exception {
    Counts counts = matching(Family.GROUP, GROUP_KERNELS, 1);

    assertThat(counts.get(Count.KERNELS)).isEqualTo(GROUP_KERNELS);
    assertThat(counts.get(Count.NEVER_CLEAN)).isLessThan(GROUP_KERNELS / 3);
    assertThat(counts.get(Count.DIVERGED)).isGreaterThan(0);
    assertThat(counts.get(Count.FAULTED)).isGreaterThan(counts.get(Count.DIVERGED));
    assertThat(counts.get(Count.FAULTED)).isLessThan(counts.get(Count.LAUNCHES) * 2 / 3);
  }

  @Test
  void fixedTunedSeedsMatchTheJvm() throws Exception {
    Counts counts = matching(Family.TUNED, TUNED_KERNELS, 2);

    for (Count count : List.of(Count.FAULTED, Count.TILED, Count.BINNED)) {
      assertWithMessage(count.label).that(counts.get(count)).isGreaterThan(0);
    }
  }

  @Test
  void fixedNestSeedsMatchTheJvm() throws Exception {
    Counts counts = matching(Family.NEST, NEST_KERNELS, 2);

    for (Count count : List.of(Count.FAULTED, Count.STRIPS, Count.CHUNKS, Count.TEAMS)) {
      assertWithMessage(count.label).that(counts.get(count)).isGreaterThan(0);
    }
  }

  @Test
  void fixedObjectSeedsMatchTheJvm() throws Exception {
    Counts counts = matching(Family.OBJECT, OBJECT_KERNELS, 2);

    assertThat(counts.get(Count.FAULTED)).isGreaterThan(0);
    assertThat(counts.get(Count.NEVER_CLEAN)).isLessThan(OBJECT_KERNELS / 3);
  }

  @Test
  void fixedProgramSeedsMatchTheJvm() throws Exception {
    Counts counts = matching(Family.PROGRAM, PROGRAMS, 1);

    assertThat(counts.get(Count.FAULTED)).isGreaterThan(0);
    assertThat(counts.get(Count.FAULTED)).isLessThan(counts.get(Count.LAUNCHES) * 2 / 3);
  }

  @Test
  void fixedMapSeedsMatchTheJvm() throws Exception {
    Counts counts = matching(Family.MAP, MAP_KERNELS, 2);

    for (Count count : List.of(Count.FAULTED, Count.UNCHECKED)) {
      assertWithMessage(count.label).that(counts.get(count)).isGreaterThan(0);
    }
  }

  @Test
  void aKernelDependsOnlyOnItsSeed() {
    for (Family family : Family.values()) {
      List<RandomKernel> together = new Batch(family, 0, KERNELS).kernels();

      for (int seed = KERNELS - 1; seed >= 0; seed--) {
        assertThat(family.kernel(seed)).isEqualTo(together.get(seed));
      }
    }
  }

  @Test
  void batchesEndAtMultiplesOfTheirSize() {
    assertThat(Batch.cover(Family.INDEX, 15, 27))
        .containsExactly(
            new Batch(Family.INDEX, 15, 5),
            new Batch(Family.INDEX, 20, 20),
            new Batch(Family.INDEX, 40, 2))
        .inOrder();
  }

  @Test
  void onlyNanMayDifferInItsBits() {
    float otherNan = Float.intBitsToFloat(0xffc00001);

    assertThat(Values.difference("x", new float[] {Float.NaN}, new float[] {otherNan})).isNull();
    assertThat(Values.difference("x", new double[][] {{1, 0.0}}, new double[][] {{1, -0.0}}))
        .isEqualTo("x[0][1] is -0.0 but should be 0.0");
  }

  @Test
  void aWrongOptionIsNamed() throws Exception {
    assertThat(Fuzz.run(List.of("--count", "many"), out, out)).isEqualTo(2);
    assertThat(Fuzz.run(List.of("--seed", "1"), out, out)).isEqualTo(2);

    assertThat(printed.toString(UTF_8)).contains("--count takes a number from 1");
    assertThat(printed.toString(UTF_8)).contains("There is no option --seed.");
  }
}
