package dev.kilncl.runtime.internal.opencl.plan;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.internal.opencl.plan.GeometryTest.GPU;

import dev.kilncl.runtime.internal.descriptor.Limits;
import dev.kilncl.runtime.internal.descriptor.Version;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The sizes that the model of a GPU proposes. The generated code relies on each rule here. */
class SizesTest {
  private static Version version(Version.Walk walk, int width, int height, Limits limits) {
    return new Version("k", 1, 0, width, height, walk, limits, false, List.of());
  }

  private static long some(Random random, int bits) {
    return 1 + random.nextLong(1L << random.nextInt(bits));
  }

  @Test
  void tilesFitTheirLaunchAndHoldWholeRuns() {
    Random random = new Random(1);
    int seen = 0;
    for (int attempt = 0; attempt < 5000; attempt++) {
      long[] extents = {some(random, 20), some(random, 20)};
      long[] terms = {some(random, 6) * 4};
      Limits limits =
          new Limits(
              2 << random.nextInt(6),
              random.nextInt(20),
              1 << random.nextInt(5),
              List.of(0),
              -1,
              false,
              false,
              0,
              0);
      Version.Walk walk = random.nextBoolean() ? Version.Walk.TILE : Version.Walk.GPU_TILE;
      Version version = version(walk, 16, random.nextBoolean() ? 16 : 1, limits);
      for (Sizes sizes : new TileSizes(GPU, version, terms, extents).likeliest()) {
        assertThat(sizes.width() * sizes.height()).isAtMost(limits.most());
        assertThat(sizes.height()).isAtMost((int) Math.min(version.height(), extents[1]));
        assertThat(sizes.width() == 1 || extents[0] >= 32L * sizes.width()).isTrue();
        assertThat(sizes.width() % sizes.run()).isEqualTo(0);
        assertThat(terms[0] % sizes.run()).isEqualTo(0);
        seen++;
      }
    }
    assertThat(seen).isGreaterThan(1000);
  }

  @Test
  void teamsHoldWholeRunsAndKeepOnlyRowsThatFit() {
    Random random = new Random(2);
    int seen = 0;
    for (int attempt = 0; attempt < 5000; attempt++) {
      long rounds = some(random, 24);
      Limits limits =
          new Limits(
              4 << random.nextInt(5),
              4,
              1 << random.nextInt(5),
              List.of(0),
              0,
              random.nextBoolean(),
              true,
              random.nextInt(3),
              1);
      Version version =
          version(
              random.nextBoolean() ? Version.Walk.ROW_TEAMS : Version.Walk.COLUMN_TEAMS,
              256,
              1,
              limits);
      for (Sizes sizes :
          new TeamSizes(GPU, version, new long[] {rounds}, new long[] {some(random, 20)}, rounds)
              .likeliest()) {
        assertThat(Schedule.GROUP % sizes.width()).isEqualTo(0);
        assertThat(sizes.depth()).isAtMost(limits.most());
        assertThat(sizes.depth() % sizes.run()).isEqualTo(0);
        assertThat(rounds % sizes.run()).isEqualTo(0);
        assertThat(!sizes.keeps() || (long) sizes.width() * sizes.depth() >= rounds).isTrue();
        assertThat(sizes.parts() == 1 || (limits.phases() > 0 && !sizes.keeps())).isTrue();
        seen++;
      }
    }
    assertThat(seen).isGreaterThan(1000);
  }

  @Test
  void fewLongRowsAreSharedBetweenGroups() {
    Version version =
        version(
            Version.Walk.ROW_TEAMS,
            256,
            1,
            new Limits(64, 4, 1, List.of(), -1, false, false, 2, 1));

    Sizes first =
        new TeamSizes(GPU, version, new long[0], new long[] {3}, 1 << 26).likeliest().get(0);

    assertThat(3 * first.parts()).isAtLeast(GPU.computeUnits());
  }

  @Test
  void aSmallProductGetsSmallBlocks() {
    Version version =
        version(Version.Walk.BLOCKS, 8, 8, new Limits(64, 8, 1, List.of(), -1, false, false, 0, 0));

    assertThat(
            new TileSizes(GPU, version, new long[0], new long[] {4096, 4096})
                .blocks(4096)
                .get(0)
                .width())
        .isEqualTo(8);
    assertThat(new TileSizes(GPU, version, new long[0], new long[] {512, 512}).blocks(512))
        .containsExactly(Sizes.of(4, 4).deep(8));
    assertThat(new TileSizes(GPU, version, new long[0], new long[] {3, 1 << 20}).blocks(512))
        .isEmpty();
  }
}
