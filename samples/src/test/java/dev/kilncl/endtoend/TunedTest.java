package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The versions for large launches, at sizes at which a large GPU takes them too. */
@Tag(Backend.EVERY_DRIVER)
class TunedTest {
  /** Oclgrind interprets, and has one unit, which small launches fill. */
  private static final boolean IS_SLOW = Backend.OPENCL.device().name().contains("Oclgrind");

  private static final int ROWS = IS_SLOW ? 67 : 1003;
  private static final int COLUMNS = IS_SLOW ? 131 : 1131;
  private static final int CELLS = ROWS * COLUMNS;
  private static final int DEPTH = 5;

  private static float product(float[] a, int from, float[] b, int at, int stride, int depth) {
    float sum = 0;
    for (int k = 0; k < depth; k++) {
      sum += a[from + k] * b[at + k * stride];
    }
    return sum;
  }

  @Kernel
  static void accumulate(
      @Index int y, @Index int x, int n, int depth, float[] a, float[] b, float[] c) {
    if (y % 29 == 3) {
      return;
    }
    c[y * n + x] += product(a, y * depth, b, x, n, depth);
  }

  @Kernel
  static void smooth(@Index int y, @Index int x, int rows, int n, float[] in, float[] out) {
    int at = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == rows - 1) {
      out[at] -= in[at];
    } else {
      out[at] += in[at - 1] + in[at + 1] + in[at - n] + in[at + n];
    }
  }

  @Kernel
  static void turn(@Index int y, @Index int x, int rows, int n, float[] in, float[] out) {
    out[x * rows + y] = in[y * n + x];
  }

  @Kernel
  static void divide(@Index int i, int n, float[] x, float[] y) {
    if (i < n) {
      y[i] = x[i] / y[i];
      y[i] += x[i];
    }
  }

  @Kernel
  static void sparse(@Index int row, int[] starts, int[] columns, float[] x, float[] y) {
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) {
      sum += x[columns[k]];
    }
    y[row] = sum;
  }

  @Kernel
  static void shrinking(@Index int i, int[] ends, int[] alias) {
    for (int k = ends[2 * i]; k < ends[2 * i + 1]; k++) {
      alias[2 * i + 1]--;
      alias[2 * i] += ends[2 * i + k / 100];
    }
  }

  @Kernel
  static void count(@Index int i, int[] values, int[] counts, int[] sums) {
    Atomics.add(counts, values[i], 1);
    Atomics.add(sums, i % 5, values[i] * 100_000_007);
  }

  @Kernel(reduce = Reduction.SUM)
  static long squares(@Index int i, int[] values) {
    return (long) values[i / 2] * i;
  }

  private static int[] random(int length, int bound) {
    return new Random(length).ints(length, 0, bound).toArray();
  }

  @Test
  void tilesThatOverlapAtTheEdgeUpdateEachElementOnce() {
    Call.of(this, "accumulate")
        .over(ROWS, COLUMNS)
        .with(
            COLUMNS,
            DEPTH,
            Values.randomFloats(ROWS * DEPTH),
            Values.randomFloats(DEPTH * COLUMNS),
            Values.randomFloats(CELLS))
        .assertMatchesJava(Backend.OPENCL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"smooth", "turn"})
  void kernelsWithoutLoopsTakeSeveralRows(String kernel) {
    int rows = IS_SLOW ? 2 * ROWS : 2 * ROWS + 1;
    Call.of(this, kernel)
        .over(rows, COLUMNS)
        .with(
            rows,
            COLUMNS,
            Values.randomFloats(rows * COLUMNS),
            Values.randomFloats(rows * COLUMNS + 1))
        .assertMatchesJava(Backend.OPENCL);
  }

  @Test
  void aGuardMayPartTheLanesOfAVector() {
    Call.of(this, "divide")
        .over(1003)
        .with(998, Values.randomFloats(998), Values.randomFloats(1001))
        .assertMatchesJava(Backend.OPENCL);
  }

  @Test
  void boundsFromDataAreTestedAroundTheLoop() {
    int[] starts = random(CELLS + 1, 4);
    Arrays.parallelPrefix(starts, Integer::sum);
    int[] columns = random(starts[CELLS], 100);
    Call call = Call.of(this, "sparse").over(CELLS);
    call.with(starts, columns, Values.randomFloats(100), new float[CELLS])
        .assertMatchesJava(Backend.OPENCL);

    int[] strayed = columns.clone();
    strayed[columns.length / 2] = 100;
    call.with(starts, strayed, Values.randomFloats(100), new float[CELLS])
        .assertFaultsLikeJava(Backend.OPENCL);

    starts[CELLS] = Integer.MAX_VALUE;
    call.with(starts, columns, Values.randomFloats(100), new float[CELLS])
        .assertFaultsLikeJava(Backend.OPENCL);
  }

  @Test
  void aBoundThatAnAliasChangesIsReadEachTime() {
    int[] ends = {0, 10, 1, 8};
    int[] expected = ends.clone();
    shrinking(0, expected, expected);
    shrinking(1, expected, expected);

    TunedTestLauncher.on(Backend.OPENCL.context()).shrinking(2, ends, ends);

    assertThat(ends).isEqualTo(expected);
  }

  @Test
  void manySharesAreFoldedOnTheDevice() {
    // The first launch makes the memory in which the others leave their results.
    for (int launch = 0; launch < 2; launch++) {
      Call.of(this, "squares")
          .over(CELLS)
          .with(random(CELLS, 1000))
          .foldedBy(Reduction.SUM)
          .assertMatchesJava(Backend.OPENCL);
    }
  }

  @Test
  void binsAreAddedToWhatTheArraysHeld() {
    int[] values = random(20_001, 300);
    Call call = Call.of(this, "count").over(values.length);
    call.with(values, random(300, 9), random(5, 9)).assertMatchesJava(Backend.OPENCL);

    values[12_345] = 300;
    call.with(values, new int[300], new int[5]).assertFaultsLikeJava(Backend.OPENCL);
  }
}
