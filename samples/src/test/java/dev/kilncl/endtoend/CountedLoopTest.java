package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** The loops that the simplifier rewrites, also where a counter wraps or outlives its loop. */
class CountedLoopTest {
  private static final int N = 40;
  private static final int RESULTS = 12;

  @Kernel
  static void count(@Index int i, int start, int[] a, int[] out) {
    int n = i - 3;
    int at = i * RESULTS;

    int sum = 0;
    int up = 0;
    do {
      sum = sum * 3 + a[up];
      up++;
    } while (up < n);
    out[at] = sum + up;

    int down = 5;
    do {
      sum = sum * 3 + down;
      down -= 2;
    } while (down >= -n);
    out[at + 1] = sum + down;

    int before = n;
    while (--before >= 0) {
      sum = sum * 3 + a[before];
    }
    out[at + 2] = sum + before;

    int after = n;
    while (after-- > 0) {
      if (a[after] % 3 == 0) {
        continue;
      }
      sum = sum * 3 + after;
    }
    out[at + 3] = sum;

    int read = n;
    while (read-- > 0) {
      sum = sum * 3 + a[read];
    }
    out[at + 4] = sum + read;

    for (int k = 0; k != a.length; k++) {
      sum = sum * 3 + a[k];
    }
    out[at + 5] = sum;

    for (int k = 0; n > k; k++) {
      sum = sum * 3 + k;
    }
    out[at + 6] = sum;

    int pointer = start;
    for (int k = 2; k < n; k++) {
      sum = sum * 3 + pointer;
      pointer += start;
      sum ^= pointer;
    }
    out[at + 7] = sum;

    int kept = start;
    for (int k = n; k > 0; k--, kept -= start) {
      sum = sum * 3 + kept;
    }
    out[at + 8] = sum + kept;

    int skipped = start;
    for (int k = 0; k < n; k++) {
      if (a[k] < 0) {
        continue;
      }
      skipped += 7;
      sum = sum * 3 + skipped;
    }
    out[at + 9] = sum;

    for (int k = Integer.MAX_VALUE - 2; k != Integer.MIN_VALUE + 2; k++) {
      sum = sum * 3 + k;
    }
    out[at + 10] = sum;

    for (int k = 0; k < n; k++) {
      int same = start * n;
      int quotient = start / n;
      sum = sum * 3 + same + quotient;
    }
    out[at + 11] = sum;
  }

  @OnEachBackend
  void everySpellingKeepsItsRounds(Backend backend) {
    for (int start : new int[] {0, 7, -1, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
      Call.of(this, "count")
          .over(N)
          .with(start, Values.randomInts(N), new int[N * RESULTS])
          .assertMatchesJava(backend);
    }
  }

  @Kernel
  @SuppressWarnings("unused")
  static void discard(@Index int i, int zero, int[] a) {
    int unread = a[i + 1] * 0;
    a[i] = 0 * (i / (i == 5 ? zero : 1));
  }

  @OnEachBackend
  void anUnusedValueStillFaults(Backend backend) {
    Call.of(this, "discard").over(N).with(1, new int[N]).assertFaultsLikeJava(backend);
    Call.of(this, "discard").over(N).with(0, new int[N + 1]).assertFaultsLikeJava(backend);
  }
}
