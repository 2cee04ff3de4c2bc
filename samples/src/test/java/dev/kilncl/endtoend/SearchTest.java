package dev.kilncl.endtoend;

import static dev.kilncl.endtoend.EverySchedule.assertEveryScheduleFaults;
import static dev.kilncl.endtoend.EverySchedule.assertEveryScheduleMatches;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops that end at the first round of some kind, which a team shares. */
@Tag(Backend.EVERY_DRIVER)
@ExtendWith(EverySchedule.class)
class SearchTest {
  private static final int N = 532;
  private static final int[] HITS = {0, 1, 7, 8, 127, 128, 300, N - 1, N};

  @Kernel
  static void returning(@Index int row, int n, int[] a, int[] out) {
    for (int k = 0; k < n; k++) {
      if (a[row * n + k] == 0) {
        out[row] = k;
        return;
      }
    }
    out[row] = -1;
  }

  @Kernel
  static void testing(@Index int row, int n, int[] a, int[] out) {
    int k = 0;
    while (k < n && a[row * n + k] != 0) {
      k++;
    }
    out[row] = k;
  }

  @Kernel
  static void dividing(@Index int row, int n, int[] a, int[] out) {
    int last = -1;
    for (int k = 0; k < n - 1; k++) {
      if (a[row * n + k + 1] == 0) {
        last = k;
        break;
      }
      if (100 / a[row * n + k] > 50) {
        return;
      }
    }
    out[row] = last;
  }

  @Kernel
  static void terminated(@Index int row, int[] starts, int[] a, int[] out) {
    int k = starts[row];
    for (; k < Integer.MAX_VALUE; k++) {
      if (a[k] == 0) {
        break;
      }
    }
    out[row] = k;
  }

  @ParameterizedTest
  @ValueSource(strings = {"returning", "testing"})
  void theFirstHitCountsWhereverItIs(String kernel) {
    assertEveryScheduleMatches(
        Call.of(this, kernel).over(HITS.length).with(N, rows(), new int[HITS.length]));
  }

  @Test
  void onlyAFaultBeforeTheHitIsThrown() {
    Call call = Call.of(this, "dividing").over(HITS.length);
    int[] a = rows();
    assertEveryScheduleFaults(call.with(N, a, new int[HITS.length]));
    a[0] = 5;
    assertEveryScheduleMatches(call.with(N, a, new int[HITS.length]));
  }

  @Test
  void aSearchWithoutBoundEndsAtItsHitOrAtTheEndOfTheArray() {
    Call call = Call.of(this, "terminated").over(3);
    int[] a = rows();
    assertEveryScheduleMatches(call.with(new int[] {3, 7 * N, 5 * N + 129}, a, new int[3]));
    assertEveryScheduleFaults(call.with(new int[] {3, 8 * N, 9}, a, new int[3]));
  }

  /** Each row has a zero at its hit, and at every third place after that. */
  private static int[] rows() {
    int[] a = new int[HITS.length * N];
    Arrays.setAll(a, i -> i % N >= HITS[i / N] && (i % N - HITS[i / N]) % 3 == 0 ? 0 : 5);
    return a;
  }
}
