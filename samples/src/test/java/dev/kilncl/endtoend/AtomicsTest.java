package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

@Tag(Backend.EVERY_DRIVER)
class AtomicsTest {
  @Kernel
  static void contend(@Index int i, int[] ints, long[] longs, float[] floats, double[] doubles) {
    update(i, ints, longs, floats, doubles);
  }

  /** Whatever the order, each element ends with one value. */
  static void update(int i, int[] ints, long[] longs, float[] floats, double[] doubles) {
    int mixed = i * 0x9e3779b9;
    Atomics.add(ints, 0, mixed);
    Atomics.min(ints, 1, mixed);
    Atomics.max(ints, 2, mixed);
    Atomics.and(ints, 3, ~(1 << i % 20));
    Atomics.or(ints, 4, 1 << i % 20);
    Atomics.xor(ints, 5, mixed);
    long wide = (long) mixed << i % 33;
    Atomics.add(longs, 0, wide);
    Atomics.min(longs, 1, wide);
    Atomics.max(longs, 2, wide);
    Atomics.and(longs, 3, ~(1L << i % 50));
    Atomics.or(longs, 4, 1L << i % 50);
    Atomics.xor(longs, 5, wide);
    Atomics.add(floats, 0, i % 7);
    Atomics.min(floats, 1, i == 5 ? -0f : i);
    Atomics.max(floats, 2, i == 9 ? Float.NaN : i);
    Atomics.add(floats, 3, Float.MIN_VALUE);
    Atomics.add(doubles, 0, i * 0.25);
    Atomics.min(doubles, 1, -i);
    Atomics.max(doubles, 2, i);
    Atomics.add(doubles, 3, Double.MIN_VALUE);
  }

  @OnEachBackend
  void noUpdateOfAGlobalArrayIsLost(Backend backend) {
    Call.of(this, "contend")
        .over(3000)
        .with(
            new int[] {0, 0, 0, -1, 0, 0},
            new long[] {0, 0, 0, -1, 0, 0},
            new float[4],
            new double[4])
        .assertMatchesJava(backend);
  }

  @Kernel(group = 96)
  static void contendLocally(
      WorkItem w, int[] ints, long[] longs, float[] floats, double[] doubles) {
    int[] localInts = w.localInts(6);
    long[] localLongs = w.localLongs(6);
    float[] localFloats = w.localFloats(6);
    double[] localDoubles = w.localDoubles(6);
    int i = w.localId(0);
    update(i, localInts, localLongs, localFloats, localDoubles);
    w.barrier();
    if (i < 6) {
      ints[i] = localInts[i];
      longs[i] = localLongs[i];
      floats[i] = localFloats[i];
      doubles[i] = localDoubles[i];
    }
  }

  @OnEachBackend
  void noUpdateOfALocalArrayIsLost(Backend backend) {
    Object[] got = {new int[6], new long[6], new float[6], new double[6]};
    Object[] wanted = {new int[6], new long[6], new float[6], new double[6]};
    for (int i = 0; i < 96; i++) {
      update(i, (int[]) wanted[0], (long[]) wanted[1], (float[]) wanted[2], (double[]) wanted[3]);
    }
    AtomicsTestLauncher.on(backend.context())
        .contendLocally(
            Grid.groups(1), (int[]) got[0], (long[]) got[1], (float[]) got[2], (double[]) got[3]);
    assertThat(got).isEqualTo(wanted);
  }

  @Kernel
  static void oldValues(@Index int i, float[] floats, long[] longs, double[] out) {
    float[] mine = i % 2 == 0 ? floats : new float[] {1, 2, 3, -0f};
    int at = 8 * i;
    out[at] = Atomics.add(mine, i, 0.5f);
    out[at + 1] = Atomics.exchange(mine, i, -0f);
    out[at + 2] = Atomics.compareAndExchange(mine, i, 0f, 5f);
    out[at + 3] = Atomics.compareAndExchange(mine, i, -0f, 6f);
    Atomics.fence();
    out[at + 4] = Atomics.get(mine, i);
    Atomics.set(longs, i, 1L << 40);
    out[at + 5] = Atomics.compareAndExchange(longs, i, 1L << 40, i++);
    out[at + 6] =
        Atomics.exchange(longs, --i, 9) + Atomics.min(longs, i, 3) * Atomics.get(longs, i);
  }

  @OnEachBackend
  void eachGivesTheOldValue(Backend backend) {
    Call.of(this, "oldValues")
        .over(4)
        .with(new float[] {4, 5, 6, 7}, new long[4], new double[32])
        .assertMatchesJava(backend);
  }

  /** Each group publishes its values, and the last to finish adds up those of all. */
  @Kernel(group = 64)
  static void handOver(WorkItem w, int[] values, int[] finished, int[] sum) {
    values[w.globalId(0)] = w.globalId(0);
    Atomics.fence();
    w.barrier();
    if (w.localId(0) == 0 && Atomics.add(finished, 0, 1) == w.groupCount(0) - 1) {
      Atomics.fence();
      int total = 0;
      for (int value : values) {
        total += value;
      }
      sum[0] = total;
    }
  }

  @OnEachBackend
  void aFenceHandsDataToAnotherGroup(Backend backend) {
    // Oclgrind takes every hand-over between groups for a race.
    int n =
        backend.device().name().contains("Oclgrind") ? 64 : 64 * (backend == Backend.JVM ? 4 : 500);
    int[] sum = new int[1];
    AtomicsTestLauncher.on(backend.context()).handOver(Grid.items(n), new int[n], new int[1], sum);
    assertThat(backend.device().supportsFence()).isTrue();
    assertThat(sum[0]).isEqualTo(IntStream.range(0, n).sum());
  }

  @Kernel
  static void tickets(@Index int i, int[] bins, int[] counts, int[] taken) {
    taken[i] = Atomics.add(counts, bins[i], 1);
  }

  @OnEachBackend
  void ticketsAreUniqueAndIndicesAreChecked(Backend backend) {
    int[] taken = new int[5000];
    AtomicsTestLauncher.on(backend.context())
        .tickets(taken.length, new int[taken.length], new int[1], taken);
    assertThat(IntStream.of(taken).sorted().toArray())
        .isEqualTo(IntStream.range(0, taken.length).toArray());
    Call.of(this, "tickets")
        .over(2)
        .with(new int[] {0, -4}, new int[3], new int[2])
        .assertFaultsLikeJava(backend);
  }
}
