package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Copies;
import dev.kilncl.kernel.Double2;
import dev.kilncl.kernel.Halves;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Tiles;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;

/** What a product on tensor cores is made of, beside the tiles of {@link VectorTest}. */
@Tag(Backend.EVERY_DRIVER)
class TensorTest {
  @Kernel(group = 64)
  static void doubles(WorkItem w, double[] a, double[] b, double[] c) {
    int item = w.subGroup().itemIndex();
    int first = 256 * w.subGroup().id();
    double[] sums = new double[Tiles.SUMS];
    for (int step = 0; step < 4; step++) {
      int k = 4 * step + item % 4;
      Double2 left = new Double2(a[first + item / 4 * 16 + k], a[first + (item / 4 + 8) * 16 + k]);
      Tiles.multiplyAdd(
          w, left, new Double2(b[k * 16 + item / 4], b[k * 16 + item / 4 + 8]), sums, 0);
    }
    for (int e = 0; e < Tiles.SUMS; e++) {
      c[first + Tiles.row(w, e) * 16 + Tiles.column(w, e)] = sums[e];
    }
  }

  @OnEachBackend
  void tilesOfDoublesHaveTheBitsOfALoop(Backend backend) {
    double[] a = new Random(1).doubles(512, -1, 1).toArray();
    double[] b = new Random(2).doubles(256, -1, 1).toArray();
    IntStream.range(0, 16).forEach(k -> a[k] *= 1e-310);
    a[40] = Double.POSITIVE_INFINITY;
    double[] expected = new double[512];
    for (int i = 0; i < expected.length; i++) {
      for (int k = 0; k < 16; k++) {
        expected[i] = Math.fma(a[i / 16 * 16 + k], b[k * 16 + i % 16], expected[i]);
      }
    }
    double[] c = new double[512];
    TensorTestLauncher.on(backend.context()).doubles(Grid.groups(1), a, b, c);
    assertThat(c).isEqualTo(expected);
  }

  /** Squares a matrix whose rows lie in local memory from the last to the first. */
  @Kernel(group = 32)
  static void square(WorkItem w, int from, int to, short[] in, float[] out) {
    short[] near = w.localShorts(264);
    int item = w.itemIndex();
    int start = to + (15 - item % 16) * 16 + item / 16 * 8;
    Copies.start(in, from + item % 16 * 16 + item / 16 * 8, near, start);
    Copies.commit();
    Copies.await(0);
    w.barrier();
    float[] sums = new float[Tiles.SUMS];
    Tiles.multiplyAdd(w, Tiles.loadLeft(w, near, start), Tiles.loadRight(w, near, start), sums, 0);
    for (int e = 0; e < Tiles.SUMS; e++) {
      out[Tiles.row(w, e) * 16 + Tiles.column(w, e)] = sums[e];
    }
  }

  @OnEachBackend
  void copiesAndTilesWorkAtAnyPlace(Backend backend) {
    TensorTestLauncher kernels = TensorTestLauncher.on(backend.context());
    short[] in = new short[264];
    IntStream.range(0, in.length).forEach(i -> in[i] = Halves.fromFloat(i % 7));
    for (int[] at : new int[][] {{0, 0}, {8, 8}, {3, 0}, {0, 5}}) {
      float[] expected = new float[256];
      for (int i = 0; i < 256 * 16; i++) {
        expected[i / 16] +=
            (at[0] + i / 256 * 16 + i % 16) % 7 * ((at[0] + i % 16 * 16 + i / 16 % 16) % 7);
      }
      float[] out = new float[256];
      kernels.square(Grid.groups(1), at[0], at[1], in, out);
      assertThat(out).isEqualTo(expected);
    }
    assertThrows(
        ArrayIndexOutOfBoundsException.class,
        () -> kernels.square(Grid.groups(1), 9, 0, in, new float[256]));
    assertThrows(
        ArrayIndexOutOfBoundsException.class,
        () -> kernels.square(Grid.groups(1), 0, 9, in, new float[256]));
  }

  /** Has two batches under way, and one copy that goes to the work-item's own array. */
  @Kernel(group = 32)
  static void batches(WorkItem w, int[] ints, float[] floats, long[] longs, long[] out) {
    int[] first = w.localInts(128);
    float[] second = w.localFloats(128);
    long[] own = new long[2];
    int item = w.itemIndex();
    Copies.start(ints, 4 * item, first, 4 * item);
    Copies.commit();
    Copies.start(floats, 4 * item, second, 4 * item);
    Copies.start(longs, 2 * item, own, 0);
    Copies.commit();
    Copies.await(1);
    w.barrier();
    long sum = first[127 - item];
    Copies.await(0);
    w.barrier();
    out[item] = sum + 1000 * (long) second[item] + own[1];
  }

  @OnEachBackend
  void batchesEndInTheirOrder(Backend backend) {
    int[] ints = IntStream.range(0, 128).toArray();
    float[] floats = new float[128];
    IntStream.range(0, 128).forEach(i -> floats[i] = i);
    long[] longs = LongStream.range(0, 64).map(i -> i << 40).toArray();
    long[] out = new long[32];
    TensorTestLauncher.on(backend.context()).batches(Grid.groups(1), ints, floats, longs, out);
    assertThat(out)
        .isEqualTo(LongStream.range(0, 32).map(i -> 127 + 999 * i + ((2 * i + 1) << 40)).toArray());
  }
}
