package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Halves;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.Tiles;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** A sub-group's operations need only that sub-group. */
@Tag(Backend.EVERY_DRIVER)
class SubGroupTest {
  private static SubGroupTestLauncher kernels(Backend backend) {
    return SubGroupTestLauncher.on(backend.context());
  }

  @Kernel(group = 96)
  static void sumRows(WorkItem w, int[] starts, int[] values, int[] sums) {
    SubGroup team = w.subGroup();
    int row = w.globalId(0) / SubGroup.SIZE;
    if (row >= sums.length) {
      return;
    }
    int sum = 0;
    for (int from = starts[row]; from < starts[row + 1]; from += SubGroup.SIZE) {
      int at = from + team.itemIndex();
      sum += team.reduce(Reduction.SUM, at < starts[row + 1] ? values[at] : 0);
    }
    if (team.itemIndex() == 0) {
      sums[row] = sum;
    }
  }

  @OnEachBackend
  void someReturnEarlyAndTheOthersLoopUnequally(Backend backend) {
    int[] starts = {0, 0, 100, 101, 170};
    int[] values = new Random(1).ints(170).toArray();
    int[] sums = new int[4];

    kernels(backend).sumRows(Grid.groups(2), starts, values, sums);

    assertThat(sums)
        .isEqualTo(
            IntStream.range(0, 4)
                .map(row -> Arrays.stream(values, starts[row], starts[row + 1]).sum())
                .toArray());
    assertThrows(
        ArrayIndexOutOfBoundsException.class,
        () -> kernels(backend).sumRows(Grid.groups(2), starts, new int[169], sums));
  }

  @Kernel(group = 70)
  static void twoLevels(WorkItem w, int divisor, int[] in, int[] out) {
    SubGroup team = w.subGroup();
    int[] parts = w.localInts(SubGroup.SIZE);
    int own = in[w.itemIndex()];
    if (team.id() == 1) {
      own = team.inclusiveScan(Reduction.MAX, 1000 / (own - divisor));
      own = team.shuffle(own, 31);
    } else {
      own = team.reduce(Reduction.SUM, own);
    }
    if (team.itemIndex() == 0) {
      parts[team.id()] = own;
    }
    w.barrier();
    if (team.id() == 0) {
      out[team.itemIndex()] = team.reduce(Reduction.SUM, parts[team.itemIndex()]);
    }
  }

  @OnEachBackend
  void theyMeetAgainAtTheGroupsBarrierAlsoAfterAFault(Backend backend) {
    int[] in = IntStream.range(0, 70).toArray();
    int[] out = new int[32];

    kernels(backend).twoLevels(Grid.groups(1), 22, in, out);

    assertThat(out[7])
        .isEqualTo(IntStream.range(0, 32).sum() + 100 + IntStream.range(64, 70).sum());
    assertThrows(
        ArithmeticException.class, () -> kernels(backend).twoLevels(Grid.groups(1), 40, in, out));
  }

  @Kernel(group = 70)
  static void countBelow(WorkItem w, int limit, int[] out) {
    if (w.itemIndex() < limit) {
      out[w.itemIndex()] = w.subGroup().count(true);
    }
    w.barrier();
  }

  @OnEachBackend
  void onlyAPartOfOneIsAnError(Backend backend) {
    for (int limit : new int[] {0, 32, 64, 70}) {
      int[] out = new int[70];
      kernels(backend).countBelow(Grid.groups(1), limit, out);
      assertThat(out)
          .isEqualTo(IntStream.range(0, 70).map(i -> i >= limit ? 0 : i < 64 ? 32 : 6).toArray());
    }
    for (int limit : new int[] {1, 33, 69}) {
      assertThrows(
          IllegalStateException.class,
          () -> kernels(backend).countBelow(Grid.groups(1), limit, new int[70]));
    }
  }

  @Kernel(group = 64)
  static void squareTiles(WorkItem w, int count, short[] tiles, float[] out) {
    int tile = w.subGroup().id();
    if (tile >= count) {
      return;
    }
    float[] sums = new float[Tiles.SUMS];
    Tiles.multiplyAdd(
        w,
        Tiles.loadLeft(w, tiles, 256 * tile, 16),
        Tiles.loadRight(w, tiles, 256 * tile, 16),
        sums,
        0);
    for (int e = 0; e < Tiles.SUMS; e++) {
      out[256 * tile + Tiles.row(w, e) * 16 + Tiles.column(w, e)] = sums[e];
    }
  }

  @OnEachBackend
  void oneThatHasLeftLoadsNoTile(Backend backend) {
    short[] tiles = new short[256];
    float[] squares = new float[256];
    for (int i = 0; i < 256; i++) {
      tiles[i] = Halves.fromFloat(i % 7);
      for (int k = 0; k < 16; k++) {
        squares[i] += (i / 16 * 16 + k) % 7 * ((k * 16 + i % 16) % 7);
      }
    }
    float[] out = new float[256];

    kernels(backend).squareTiles(Grid.groups(1), 0, new short[0], new float[0]);
    kernels(backend).squareTiles(Grid.groups(1), 1, tiles, out);

    assertThat(out).isEqualTo(squares);
  }
}
