package dev.kilncl.endtoend;

import static dev.kilncl.endtoend.EverySchedule.assertEveryScheduleFaults;
import static dev.kilncl.endtoend.EverySchedule.assertEveryScheduleMatches;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Indices that run together, in tiles and in blocks, at sizes that fit neither. */
@Tag(Backend.EVERY_DRIVER)
@ExtendWith(EverySchedule.class)
class TileTest {
  private static final int ROWS = 5;
  private static final int COLUMNS = 132;
  private static final int N = ROWS * COLUMNS;
  private static final int DEPTH = 11;

  record Point(float x, float y) {}

  record Cell(int count, float weight) {}

  @Kernel
  static void age(@Index int y, @Index int x, int width, Cell[] cells) {
    Cell cell = cells[y * width + x];
    cells[y * width + x] = new Cell(cell.count() + y, cell.weight() * 0.5f);
  }

  /** Never ends for 0. */
  private static int collatz(int start) {
    int steps = 0;
    for (int value = start; value != 1; steps++) {
      value = (value & 1) == 0 ? value >> 1 : 3 * value + 1;
    }
    return steps;
  }

  @Kernel
  static void countSteps(@Index int y, @Index int x, int width, int[] values) {
    values[y * width + x] = collatz(values[y * width + x]);
  }

  @Kernel
  static void product(@Index int i, @Index int j, int m, int n, float[] a, float[] b, float[] c) {
    c[i * n + j] *= 0.5f;
    for (int k = 0; k < m; k++) {
      c[i * n + j] += a[i * m + k] * b[k * n + j];
    }
  }

  @Kernel
  static void triangle(@Index int i, @Index int j, double[][] a, double[][] b, double[][] c) {
    double sum = 1;
    if (i > 0 && j > i) {
      for (int k = 0; k < b[0].length; k++) {
        sum += a[i - 1][k] * b[j][k];
      }
    }
    c[i][j] = sum;
  }

  @Kernel
  static void grey(@Index int i, byte[] rgb, byte[] out) {
    out[i] += (byte) ((rgb[3 * i] & 255) + 2 * rgb[3 * i + 1] - rgb[3 * i + 2]);
  }

  @Kernel
  static void differences(@Index int y, @Index int x, int width, short[] in, long[] out) {
    out[y * width + x] = in[y * width + x + 1] - 3L * in[y * width + x];
  }

  @Kernel
  static void gather(@Index int y, @Index int x, int width, int[] rows, Point[] in, float[] out) {
    Point point = in[rows[y] * width + x];
    out[y * width + x] += point.x() / point.y();
  }

  @Kernel
  static void dilate(@Index int y, @Index int x, int width, int height, byte[] in, byte[] out) {
    int most = x > 1 ? in[y * width + x - 2] : 0;
    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        if (y + dy < 0 || y + dy >= height || x + dx < 0 || x + dx >= width) {
          continue;
        }
        most = Math.max(most, in[(y + dy) * width + x + dx]);
      }
    }
    out[y * width + x] = (byte) most;
  }

  @ParameterizedTest
  @ValueSource(ints = {COLUMNS, COLUMNS - 1})
  void guardsHoldAtEveryEdge(int width) {
    int rows = 2 * ROWS;
    assertEveryScheduleMatches(
        Call.of(this, "dilate")
            .over(rows, width)
            .with(width, rows, bytes(rows * width), new byte[rows * width]));
  }

  @Kernel
  static void oneHot(@Index int i, int n, byte[] labels, byte[] out) {
    int plane = labels[i] & 3;
    out[plane * n + i] = 1;
  }

  @Kernel
  static void relabel(@Index int y, @Index int x, int width, int[] map, int[] labels) {
    int at = y * width + x;
    if (labels[at] != 0) {
      labels[at] = map[labels[at]];
    }
  }

  @Test
  void eachLaneOfARunMayStoreToAnotherRow() {
    assertEveryScheduleMatches(
        Call.of(this, "oneHot").over(1024).with(1024, bytes(1024), new byte[4096]));
  }

  @Test
  void noIndexRunsAgainAfterItHasChangedItsOwnInput() {
    int[] labels = new Random(1).ints(ROWS * 131, 0, 3).toArray();
    assertEveryScheduleMatches(
        Call.of(this, "relabel").over(ROWS, 131).with(131, new int[] {0, 2, 99}, labels));
  }

  @Test
  void lanesThatOverlapLeaveRecordsAlone() {
    Cell[] cells = new Cell[ROWS * 131];
    Arrays.setAll(cells, i -> new Cell(i, i / 3f));
    assertEveryScheduleMatches(Call.of(this, "age").over(ROWS, 131).with(131, cells));
  }

  @Test
  void noLaneLoopsOnAValueThatJavaNeverSees() {
    int[] values = new Random(1).ints(ROWS * 131, 1, 5).toArray();
    assertEveryScheduleMatches(Call.of(this, "countSteps").over(ROWS, 131).with(131, values));
  }

  @Test
  void aBlockAddsInJavasOrder() {
    for (int depth : new int[] {DEPTH, 0}) {
      assertEveryScheduleMatches(
          Call.of(this, "product")
              .over(ROWS, COLUMNS)
              .with(
                  depth,
                  COLUMNS,
                  Values.randomFloats(ROWS * depth),
                  Values.randomFloats(depth * COLUMNS),
                  Values.randomFloats(N)));
    }
  }

  @Test
  void aBlockLoadsNothingOutsideItsArraysForTheIndicesThatSkipALoop() {
    assertEveryScheduleMatches(
        Call.of(this, "triangle")
            .over(ROWS, COLUMNS)
            .with(table(ROWS - 1, DEPTH), table(COLUMNS, DEPTH), table(ROWS, COLUMNS)));
  }

  @ParameterizedTest
  @ValueSource(ints = {N, N + 3})
  void runsOfBytesEndWithTheLastIndex(int pixels) {
    assertEveryScheduleMatches(
        Call.of(this, "grey").over(pixels).with(bytes(3 * pixels), bytes(pixels + 5)));
  }

  @ParameterizedTest
  @ValueSource(ints = {COLUMNS, COLUMNS + 1})
  void runsNeedRowsOfAWholeNumberOfThem(int width) {
    short[] in = new short[ROWS * width + 1];
    Random random = new Random(1);
    for (int i = 0; i < in.length; i++) {
      in[i] = (short) random.nextInt();
    }
    assertEveryScheduleMatches(
        Call.of(this, "differences").over(ROWS, COLUMNS).with(width, in, new long[ROWS * width]));
  }

  @Test
  void aTileThatMeetsABadIndexThrowsWhatJavaThrows() {
    Point[] points = new Point[N];
    Arrays.setAll(points, i -> new Point(i, i % 7));
    Call call = Call.of(this, "gather").over(ROWS, COLUMNS);

    assertEveryScheduleMatches(
        call.with(COLUMNS, new int[] {4, 0, 0, 2, 1}, points, Values.randomFloats(N)));
    assertEveryScheduleFaults(
        call.with(COLUMNS, new int[] {3, 0, 4, 2, 1}, Arrays.copyOf(points, N - 1), new float[N]));
  }

  private static byte[] bytes(int length) {
    byte[] values = new byte[length];
    new Random(length).nextBytes(values);
    return values;
  }

  private static double[][] table(int rows, int columns) {
    Random random = new Random(rows);
    double[][] values = new double[rows][];
    Arrays.setAll(values, row -> random.doubles(columns).toArray());
    return values;
  }
}
