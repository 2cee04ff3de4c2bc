package dev.kilncl.runtime.internal.opencl.plan;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.internal.driver.ArgumentLimit;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.GroupSupport;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GeometryTest {
  static final DeviceInfo GPU = device(DeviceInfo.Kind.GPU, 132);
  private static final DeviceInfo CPU = device(DeviceInfo.Kind.CPU, 8);

  @Test
  void gpuGroupsHave256ItemsAndAdaptToSmallExtents() {
    assertThat(shape(GPU, 1 << 20)).containsExactly(256L);
    assertThat(shape(GPU, 4096, 4096)).containsExactly(32L, 8L).inOrder();
    assertThat(shape(GPU, 512, 512, 512)).containsExactly(32L, 4L, 2L).inOrder();
    assertThat(shape(GPU, 3, 4096)).containsExactly(4L, 64L).inOrder();
    assertThat(shape(GPU, 33, 4096)).containsExactly(8L, 32L).inOrder();
    assertThat(shape(GPU, 4096, 1)).containsExactly(256L, 1L).inOrder();
  }

  @Test
  void groupsOfFewItemsKeepTheirWarpsShape() {
    long[] square = {4096, 4096};

    assertThat(GroupShape.choose(GPU, GroupShape.FEW_ITEMS, square, false))
        .isEqualTo(new long[] {32, 4});
    assertThat(GroupShape.patches(GPU, GroupShape.FEW_ITEMS, 4096, 4096))
        .isEqualTo(new long[] {8, 16});
    assertThat(GroupShape.patches(GPU, 1024, 4096, 4096)).isEqualTo(new long[] {8, 32});
    assertThat(GroupShape.patches(GPU, 64, 4096, 4096)).isNull();
  }

  @Test
  void aCpuSeesFewShapesAndHasGroupsForEveryCore() {
    Set<List<Long>> shapes = new HashSet<>();
    for (long n = 1; n < 20_000; n++) {
      shapes.add(shape(CPU, n));
      assertThat((long) new Geometry(CPU, 4096, new long[] {n}, 1, 1, false).groups())
          .isAtLeast(Math.min(n, 8));
    }
    assertThat(shapes).hasSize(3);
  }

  @Test
  void aLargeGpuReductionFillsTheDevice() {
    int groups = new Geometry(GPU, 256, new long[] {1 << 28}, 4, 1, true).groups();
    assertThat(groups).isAtLeast(132 * 3);
    assertThat(groups).isAtMost(132 * 4);
  }

  @Test
  void piecesTileTheLaunchWithinEveryLimit() {
    Random random = new Random(7);
    for (int round = 0; round < 20_000; round++) {
      long[] extents = new long[1 + random.nextInt(3)];
      int bits = 35;
      for (int d = 0; d < extents.length; d++) {
        int taken = random.nextInt(bits + 1);
        extents[d] =
            random.nextBoolean()
                ? (1L << taken) + random.nextInt(2)
                : 1 + random.nextLong(1L << taken);
        bits -= taken;
      }
      DeviceInfo device = random.nextBoolean() ? GPU : CPU;
      int limit = new int[] {1, 48, 256, 1024}[random.nextInt(4)];
      checkPieces(device, limit, extents, 1 << random.nextInt(5), random.nextBoolean());
    }
  }

  @Test
  void piecesOfAnyChangingSizeCoverEachIndexOnceAndHoldATile() {
    Random random = new Random(8);
    for (int round = 0; round < 2000; round++) {
      int width = 1 << random.nextInt(3);
      int height = 1 << random.nextInt(3);
      long[] extents = {
        32 * width + random.nextInt(600), height + random.nextInt(40), 1 + random.nextInt(3)
      };
      long[] local = {32, 1 << random.nextInt(3), 1};
      Geometry piece =
          new Geometry(GPU, local, extents, width, height, false).limitedTo(random.nextInt(9000));
      BitSet covered = new BitSet();
      long count = 0;
      do {
        assertThat(piece.first[0] % 64).isEqualTo(0);
        assertThat(
                width * height == 1 || (piece.count[0] >= 32 * width && piece.count[1] >= height))
            .isTrue();
        for (long z = piece.first[2]; z < piece.first[2] + piece.count[2]; z++) {
          for (long y = piece.first[1]; y < piece.first[1] + piece.count[1]; y++) {
            int start = (int) ((z * extents[1] + y) * extents[0] + piece.first[0]);
            covered.set(start, start + (int) piece.count[0]);
          }
        }
        count += piece.indices();
      } while (piece.next(random.nextInt(1 << random.nextInt(16))));
      assertThat(count).isEqualTo(product(extents));
      assertThat((long) covered.nextClearBit(0)).isEqualTo(count);
    }
  }

  private static void checkPieces(
      DeviceInfo device, int limit, long[] extents, int width, boolean reduces) {
    String launch =
        device.kind() + " " + limit + " " + Arrays.toString(extents) + " " + width + " " + reduces;
    Geometry piece = new Geometry(device, limit, extents, width, 1, reduces);
    long covered = 0;
    do {
      boolean valid = piece.first[0] % 64 == 0;
      long steps = 1;
      for (int d = 0; d < extents.length; d++) {
        valid &=
            piece.count[d] >= 1
                && piece.count[d] <= 1 << 30
                && piece.first[d] + piece.count[d] <= extents[d];
        valid &= Long.bitCount(piece.local[d]) == 1 && piece.local[d] <= device.maxItems().get(d);
        valid &=
            piece.global[d] % piece.local[d] == 0
                && (d == 0 || piece.global[d] / piece.local[d] <= 65_535);
        valid &= !reduces || piece.global[d] <= 1 << 24;
        steps *= Geometry.ceilDiv(piece.count[d], piece.global[d] * (d == 0 ? width : 1));
      }
      valid &= steps <= (reduces ? 1024 : 1) && product(piece.local) <= Math.min(limit, 256);
      valid &= piece.groups() <= (reduces ? Geometry.MAX_PARTIALS : Integer.MAX_VALUE);
      assertWithMessage(launch).that(valid).isTrue();
      covered += product(piece.count);
    } while (piece.next());
    assertWithMessage(launch).that(covered).isEqualTo(product(extents));
  }

  private static long product(long[] factors) {
    return Arrays.stream(factors).reduce(1, Math::multiplyExact);
  }

  private static List<Long> shape(DeviceInfo device, long... extents) {
    return Arrays.stream(new Geometry(device, 1024, extents, 1, 1, false).local).boxed().toList();
  }

  private static DeviceInfo device(DeviceInfo.Kind kind, int units) {
    return new DeviceInfo(
        "Test",
        "Test",
        "1",
        kind,
        false,
        units,
        1,
        1,
        1024,
        List.of(1024, 1024, 64),
        true,
        true,
        true,
        GroupSupport.LEAST,
        ArgumentLimit.LEAST);
  }
}
