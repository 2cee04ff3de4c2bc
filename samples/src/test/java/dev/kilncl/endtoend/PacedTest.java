package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Launches in the pieces that a watchdog asks for, here small ones and on any device. */
class PacedTest {
  private static final String INDICES = "kiln.test.pacedIndices";
  private static final int ROWS = 1001;
  private static final int COLUMNS = 1131;
  private static final int N = 300_007;

  @Kernel
  static void accumulate(@Index int y, @Index int x, int n, int depth, int[] a, int[] b, int[] c) {
    int sum = 0;
    for (int k = 0; k < depth; k++) {
      sum += a[y * depth + k] * b[k * n + x];
    }
    c[y * n + x] += sum;
  }

  @Kernel
  static void cube(@Index int z, @Index int y, @Index int x, int[][][] out) {
    out[z][y][x] += z * 10_000 + y * 100 + x;
  }

  @Kernel
  static void divide(@Index int i, int[] in, int[] out) {
    out[i] += 1000 / in[i];
  }

  @Kernel
  static void count(@Index int i, int[] keys, int[] bins) {
    Atomics.add(bins, keys[i] & 63, 1);
  }

  @Kernel(reduce = Reduction.SUM)
  static long total(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(group = 64)
  static void groups(WorkItem w, int[] out) {
    out[w.globalId(0)] = w.reduce(Reduction.SUM, w.groupId(0)) + w.groupCount(0);
  }

  @BeforeAll
  static void cutSmallLaunches() {
    System.setProperty(INDICES, "9000");
  }

  @AfterAll
  static void restore() {
    System.clearProperty(INDICES);
  }

  @Test
  void tilesAndThreeAxes() {
    Call.of(this, "accumulate")
        .over(ROWS, COLUMNS)
        .with(COLUMNS, 5, ints(ROWS * 5), ints(5 * COLUMNS), ints(ROWS * COLUMNS))
        .assertMatchesJava(Backend.OPENCL);
    Call.of(this, "cube")
        .over(33, 45, 67)
        .with((Object) new int[33][45][67])
        .assertMatchesJava(Backend.OPENCL);
  }

  @Test
  void aFaultInTheLastPieceNamesItsIndex() {
    int[] divisors = new Random(1).ints(N, 1, 99).toArray();
    Call.of(this, "divide").over(N).with(divisors, ints(N)).assertMatchesJava(Backend.OPENCL);
    divisors[N - 2] = 0;
    Call.of(this, "divide").over(N).with(divisors, ints(N)).assertFaultsLikeJava(Backend.OPENCL);
  }

  @Test
  void binsAndReductions() {
    Call.of(this, "count").over(N).with(ints(N), ints(64)).assertMatchesJava(Backend.OPENCL);
    int[] values = ints(N);
    assertThat(PacedTestLauncher.on(Backend.OPENCL.context()).total(N, values))
        .isEqualTo(Arrays.stream(values).asLongStream().sum());
  }

  @Test
  void groupsKeepTheirIdsAndTheirNumber() {
    int[] out = new int[20_001 * 64];
    PacedTestLauncher.on(Backend.OPENCL.context()).groups(Grid.items(out.length), out);
    int[] expected = IntStream.range(0, out.length).map(i -> i / 64 * 64 + 20_001).toArray();
    assertThat(Arrays.mismatch(out, expected)).isEqualTo(-1);
  }

  private static int[] ints(int length) {
    return new Random(length).ints(length).toArray();
  }
}
