package dev.kilncl.endtoend;

import static dev.kilncl.endtoend.EverySchedule.assertEveryScheduleFaults;
import static dev.kilncl.endtoend.EverySchedule.assertEveryScheduleMatches;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Loops that work-items share: of uneven lengths, with faults, over kept rows and between groups.
 */
@Tag(Backend.EVERY_DRIVER)
@ExtendWith(EverySchedule.class)
class TeamTest {
  private static final int ROWS = 9;

  @Kernel
  static void sparse(@Index int row, int[] starts, int[] columns, float[] x, float[] y) {
    for (int k = starts[row]; k < starts[row + 1]; k++) {
      y[row] += x[columns[k]] * (k - row);
    }
  }

  @Kernel
  static void counted(@Index int row, int[] starts, int[] columns, float[] x, float[] y) {
    int count = row;
    for (int k = starts[row]; k < starts[row + 1]; k++) {
      count += x[columns[k]] > 0.1f * row ? 1 : 0;
    }
    y[row] = count;
  }

  @Kernel
  static void summed(@Index int row, int[] starts, int[] columns, float[] x, float[] y) {
    for (int k = starts[row]; k < starts[row + 1]; k++) {
      y[row] += x[columns[k]];
    }
  }

  @Kernel
  static void added(@Index int row, int[] starts, int[] lengths, float[] values, float[] out) {
    if (lengths[row] == 0) {
      out[row] += 1;
      return;
    }
    float sum = 0;
    for (int k = starts[row]; k < starts[row] + lengths[row]; k++) {
      sum += values[k];
    }
    out[row] += sum;
  }

  @Kernel
  static void extended(@Index int row, int[] starts, int[] lengths, float[] values, float[] out) {
    for (int k = starts[row]; k < starts[row] + lengths[row]; k++) {
      out[row] += values[k];
    }
  }

  @Kernel
  static void scattered(@Index int row, int[] starts, int[] lengths, int[] values, int[] out) {
    int sum = 0;
    for (int k = starts[row]; k < starts[row] + lengths[row]; k++) {
      sum += 1000 / values[k];
    }
    out[row] = sum;
  }

  @Kernel
  static void masked(@Index int row, int n, float[] a, float[] out) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      if (k == row) {
        continue;
      }
      if (k + 1 < n && a[row * n + k] > 0.3f) {
        sum += a[row * n + k + 1];
      } else {
        sum *= 0.9f;
      }
    }
    out[row * n] = sum;
  }

  @Kernel
  static void nested(@Index int row, int n, float[] a, float[] out) {
    float sum = 0;
    for (int part = 0; part < n / 40; part++) {
      for (int k = 0; k < n / 3; k++) {
        sum += a[row * n + part * (n / 4) + k] - part;
      }
      out[row * n + part] += sum;
    }
  }

  @Kernel
  static void repeated(@Index int row, int times, int n, int[] a, int[] out) {
    int sum = 0;
    for (int time = 0; time < times; time++) {
      for (int k = 0; k < n; k++) {
        sum += a[row * n + k] ^ time;
      }
    }
    for (int k = 0; k < n; k++) {
      sum -= a[row * n + k];
    }
    out[row] = sum;
  }

  @Kernel
  static void smoothed(@Index int row, int n, float[] a, float[] out) {
    for (int k = 1; k < n; k++) {
      out[row * n + k] = 0.9f * out[row * n + k - 1] + a[row * n + k];
    }
  }

  @Kernel
  static void rescale(@Index int row, int n, int[] a, int[] out, long[] totals) {
    int least = Integer.MAX_VALUE;
    for (int k = 0; k < n; k++) {
      least = Math.min(least, a[row * n + k]);
    }
    long total = totals[row];
    if (row != 2) {
      for (int k = 0; k < n; k++) {
        out[row * n + k] = a[row * n + k] - least;
        total += a[row * n + k];
      }
    }
    for (int k = 0; k < n; k++) {
      out[row * n + k] ^= (int) total + a[row * n + k];
    }
    totals[row] = total;
  }

  @ParameterizedTest
  @ValueSource(strings = {"sparse", "counted", "summed"})
  void rowsMayBeEmptyOrLongOrEndBeforeTheyStart(String kernel) {
    int[] starts = {0, 0, 1, 9, 300, 290, 307, 307, 420, 421};
    Call call = Call.of(this, kernel).over(ROWS);
    int[] columns = new Random(1).ints(421, 0, 50).toArray();

    assertEveryScheduleMatches(
        call.with(starts, columns, Values.randomFloats(50), Values.randomFloats(ROWS)));
    columns[170] = 50;
    columns[171] = -1;
    assertEveryScheduleFaults(call.with(starts, columns, Values.randomFloats(50), new float[ROWS]));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sparse", "counted", "summed"})
  void aRowWithoutEndStopsAtItsFault(String kernel) {
    assertEveryScheduleFaults(
        Call.of(this, kernel)
            .over(1)
            .with(new int[] {3, Integer.MAX_VALUE}, new int[70], new float[1], new float[1]));
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 133})
  void eachLoopSeesWhatTheEarlierOnesHaveFoundAndStored(int n) {
    Random random = new Random(n);
    assertEveryScheduleMatches(
        Call.of(this, "rescale")
            .over(ROWS)
            .with(
                n,
                random.ints(ROWS * n).toArray(),
                random.ints(ROWS * n).toArray(),
                random.longs(ROWS).toArray()));
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 700})
  void whatLiesBetweenSegmentsIsNoFault(int second) {
    int[] values = new int[second + 5];
    Arrays.fill(values, 0, 5, 7);
    Arrays.fill(values, second, second + 5, 9);
    assertEveryScheduleMatches(
        Call.of(this, "scattered")
            .over(3)
            .with(new int[] {second, -9, 0}, new int[] {5, 0, 5}, values, new int[3]));
  }

  @ParameterizedTest
  @ValueSource(strings = {"added", "extended"})
  void segmentsThatLieFarApartUpdateEachElementOnce(String kernel) {
    assertEveryScheduleMatches(
        Call.of(this, kernel)
            .over(3)
            .with(
                new int[] {700, 9, 0},
                new int[] {5, 0, 5},
                Values.randomFloats(705),
                Values.randomFloats(3)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"masked", "nested", "smoothed"})
  void termsUnderConditionsInNestsAndInRecurrencesStayInOrder(String kernel) {
    for (int n : new int[] {133, 1}) {
      assertEveryScheduleMatches(
          Call.of(this, kernel)
              .over(ROWS)
              .with(n, Values.randomFloats(ROWS * n), Values.randomFloats(ROWS * n)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void noRowIsKeptFromALoopThatMayNotRun(int times) {
    assertEveryScheduleMatches(
        Call.of(this, "repeated")
            .over(ROWS)
            .with(times, 37, new Random(1).ints(ROWS * 37).toArray(), new int[ROWS]));
  }

  @Kernel
  static void scaled(@Index int row, int n, int[] levels, int[] scales, int[] y) {
    int sum = 0;
    for (int k = 0; k < n; k++) {
      sum += levels[row * n + k] * scales[(row * n + k) / 32] + scales[k >> 4];
    }
    y[row] = sum;
  }

  @ParameterizedTest
  @ValueSource(ints = {136, 133})
  void neighboursShareTheScaleOfTheirBlock(int n) {
    assertEveryScheduleMatches(
        Call.of(this, "scaled")
            .over(ROWS)
            .with(n, Values.randomInts(ROWS * n), Values.randomInts(n), new int[ROWS]));
  }
}
