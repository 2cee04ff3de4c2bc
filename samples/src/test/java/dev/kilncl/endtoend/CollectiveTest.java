package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.Team;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Reductions, scans, shuffles and ballots, on whole and on partial sub-groups. */
@Tag(Backend.EVERY_DRIVER)
class CollectiveTest {
  private static final int RESULTS = 9;

  @Kernel(group = {32, 3})
  static void wholeInts(WorkItem w, int[] in, int[] out) {
    onInts(w, in, out);
  }

  @Kernel(group = {7, 5, 2})
  static void partialInts(WorkItem w, int[] in, int[] out) {
    onInts(w, in, out);
  }

  static void onInts(WorkItem w, int[] in, int[] out) {
    int item = w.groupId(0) * w.itemCount() + w.itemIndex();
    onTeam(w, in[item], out, 2 * RESULTS * item);
    onTeam(w.subGroup(), in[item], out, (2 * item + 1) * RESULTS);
    out[2 * RESULTS * item + RESULTS - 1] = w.subGroup().id();
    out[2 * RESULTS * (item + 1) - 1] = w.subGroup().ballot(in[item] > 0);
  }

  static void onTeam(Team team, int value, int[] out, int at) {
    out[at] = fold(team, Reduction.MAX, value);
    out[at + 1] = team.inclusiveScan(Reduction.SUM, value);
    out[at + 2] = team.exclusiveScan(Reduction.MIN, value);
    out[at + 3] = team.shuffle(value, value);
    out[at + 4] = team.broadcast(value, 3);
    out[at + 5] = team.count(value > 0);
    out[at + 6] = (team.any(value % 50 == 0) ? 1 : 0) + (team.all(value % 50 != 1) ? 2 : 0);
    team.barrier();
    out[at + 7] = team.itemIndex() + 1000 * team.itemCount();
  }

  static int fold(Team team, Reduction operation, int value) {
    return team.reduce(operation, value);
  }

  @OnEachBackend
  void integersGiveWhatLoopsDo(Backend backend) {
    CollectiveTestLauncher kernels = CollectiveTestLauncher.on(backend.context());
    for (int size : new int[] {96, 70}) {
      int[] in = new Random(size).ints(2 * size).toArray();
      int[] out = new int[2 * RESULTS * in.length];
      if (size == 96) {
        kernels.wholeInts(Grid.groups(2), in, out);
      } else {
        kernels.partialInts(Grid.groups(2), in, out);
      }
      for (int item = 0; item < in.length; item++) {
        int[] group = Arrays.copyOfRange(in, item / size * size, item / size * size + size);
        int index = item % size;
        int[] sub =
            Arrays.copyOfRange(group, index / 32 * 32, Math.min(size, index / 32 * 32 + 32));
        int ballot = IntStream.range(0, sub.length).map(i -> sub[i] > 0 ? 1 << i : 0).sum();
        assertWithMessage("work-item %s in groups of %s", item, size)
            .that(Arrays.copyOfRange(out, 2 * RESULTS * item, 2 * RESULTS * (item + 1)))
            .isEqualTo(
                IntStream.concat(
                        inLoops(group, index, index / 32), inLoops(sub, index % 32, ballot))
                    .toArray());
      }
    }
  }

  private static IntStream inLoops(int[] team, int index, int last) {
    return IntStream.of(
        IntStream.of(team).max().orElseThrow(),
        IntStream.of(team).limit(index + 1).sum(),
        IntStream.of(team).limit(index).min().orElse(Integer.MAX_VALUE),
        team[Integer.remainderUnsigned(team[index], team.length)],
        team[3],
        (int) IntStream.of(team).filter(value -> value > 0).count(),
        (IntStream.of(team).anyMatch(v -> v % 50 == 0) ? 1 : 0)
            + (IntStream.of(team).allMatch(v -> v % 50 != 1) ? 2 : 0),
        index + 1000 * team.length,
        last);
  }

  @Kernel(group = 96)
  static void whole(WorkItem w, double[] in, double[] out, long[] bits) {
    onOthers(w, in[w.globalId(0)], out, bits);
  }

  @Kernel(group = 45)
  static void partial(WorkItem w, double[] in, double[] out, long[] bits) {
    onOthers(w, in[w.globalId(0)], out, bits);
  }

  static void onOthers(WorkItem w, double value, double[] out, long[] bits) {
    int at = 8 * w.globalId(0);
    out[at] = w.reduce(Reduction.SUM, (float) value);
    out[at + 1] = w.inclusiveScan(Reduction.SUM, (float) value);
    out[at + 2] = w.exclusiveScan(Reduction.SUM, value);
    out[at + 3] = w.reduce(Reduction.PRODUCT, value);
    out[at + 4] = w.subGroup().exclusiveScan(Reduction.MAX, (float) value);
    out[at + 5] = w.subGroup().inclusiveScan(Reduction.MIN, value);
    out[at + 6] = w.shuffle(value, w.localId(0) + 1) + w.broadcast((float) value, 40);
    long own = Double.doubleToLongBits(value);
    bits[at] = w.reduce(Reduction.XOR, own);
    bits[at + 1] = w.exclusiveScan(Reduction.AND, own);
    bits[at + 2] = w.subGroup().inclusiveScan(Reduction.PRODUCT, own | 1);
    bits[at + 3] = w.subGroup().exclusiveScan(Reduction.MAX, own);
    bits[at + 4] = w.subGroup().broadcast(own, 5);
  }

  @Test
  @ExtendWith(Refusals.class)
  void everyDeviceGivesTheSameBits() {
    for (int size : new int[] {96, 45}) {
      double[] in = new Random(size).doubles(2 * size, -3, 3).toArray();
      in[0] = 0.0;
      in[1] = -0.0;
      in[size + 37] = Double.NaN;
      List<double[]> values = new ArrayList<>();
      List<long[]> bits = new ArrayList<>();
      for (Backend backend : Backend.values()) {
        values.add(0, new double[8 * in.length]);
        bits.add(0, new long[8 * in.length]);
        CollectiveTestLauncher kernels = CollectiveTestLauncher.on(backend.context());
        if (size == 96) {
          kernels.whole(Grid.groups(2), in, values.get(0), bits.get(0));
        } else {
          kernels.partial(Grid.groups(2), in, values.get(0), bits.get(0));
        }
      }
      assertThat(values.get(1)).isEqualTo(values.get(0));
      assertThat(bits.get(1)).isEqualTo(bits.get(0));
      assertThat(values.get(0)[0]).isWithin(1e-4).of(Arrays.stream(in, 0, size).sum());
    }
  }

  @Kernel(group = 77)
  static void narrow(WorkItem w, float[] in, long[] bits) {
    float value = in[w.globalId(0)];
    long own = Float.floatToIntBits(value) * 0x1_0000_0001L;
    int at = 6 * w.globalId(0);
    bits[at] = Float.floatToIntBits(w.reduce(Reduction.SUM, value));
    bits[at + 1] = Float.floatToIntBits(w.exclusiveScan(Reduction.SUM, value));
    bits[at + 2] = Float.floatToIntBits(w.subGroup().inclusiveScan(Reduction.MIN, value));
    bits[at + 3] = w.reduce(Reduction.XOR, own);
    bits[at + 4] = w.subGroup().exclusiveScan(Reduction.MAX, own);
    bits[at + 5] = w.shuffle(own, w.localId(0) + 1);
  }

  @Test
  void soDoesOneWithoutDoubles() {
    float[] in = Values.randomFloats(2 * 77);
    in[0] = -0f;
    in[1] = 0f;
    in[77 + 37] = Float.NaN;
    long[] expected = new long[6 * in.length];
    long[] actual = new long[expected.length];
    CollectiveTestLauncher.on(Backend.JVM.context()).narrow(Grid.groups(2), in, expected);
    CollectiveTestLauncher.on(Backend.OPENCL.context()).narrow(Grid.groups(2), in, actual);
    assertThat(actual).isEqualTo(expected);
  }

  @Kernel(group = 64)
  static void disagree(WorkItem w, int[] out) {
    int i = w.localId(0);
    out[i] = w.subGroup().broadcast(i, i + 2);
    if (w.broadcast(i, i + 5) == 5) {
      w.barrier();
      out[i] += 100;
    }
  }

  @OnEachBackend
  void aBroadcastTakesTheFirstWorkItemsSource(Backend backend) {
    int[] out = new int[64];
    CollectiveTestLauncher.on(backend.context()).disagree(Grid.groups(1), out);
    assertThat(out).isEqualTo(IntStream.range(0, 64).map(i -> i < 32 ? 102 : 134).toArray());
  }
}
