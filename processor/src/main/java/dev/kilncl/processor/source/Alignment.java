package dev.kilncl.processor.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Pairs the items of two similar lists, by Myers's algorithm for a longest common subsequence. */
public final class Alignment {
  /** Time and memory grow with the square of this. Past it, the rest stays unpaired. */
  private static final int MAX_DIFFERENCES = 3000;

  /** Compares the items at two positions. */
  public interface Matcher {
    boolean matches(int first, int second);
  }

  private Alignment() {}

  /** Returns for each item of the first list its partner's position in the second, or -1. */
  public static int[] of(int firstSize, int secondSize, Matcher matcher) {
    // rows[d][k]: how far the first list gets with d items left out, k of them its own.
    List<int[]> rows = new ArrayList<>();
    int best = 0;
    boolean isDone = false;
    for (int d = 0; d <= MAX_DIFFERENCES && !isDone; d++) {
      int[] row = new int[d + 1];
      rows.add(row);
      int furthest = -1;
      for (int k = 0; k <= d; k++) {
        int x = start(rows, d, k);
        int y = x + d - 2 * k;
        while (x < firstSize && y < secondSize && matcher.matches(x, y)) {
          x++;
          y++;
        }
        row[k] = x;
        int reach = Math.min(x, firstSize) + Math.min(y, secondSize);
        best = reach > furthest ? k : best;
        furthest = Math.max(furthest, reach);
      }
      isDone = furthest == firstSize + secondSize;
    }
    int[] partners = new int[firstSize];
    Arrays.fill(partners, -1);
    for (int d = rows.size() - 1, k = best; d >= 0; d--) {
      for (int x = start(rows, d, k); x < rows.get(d)[k]; x++) {
        partners[x] = x + d - 2 * k;
      }
      k -= d > 0 && skipsFirst(rows.get(d - 1), k) ? 1 : 0;
    }
    return partners;
  }

  private static int start(List<int[]> rows, int d, int k) {
    if (d == 0) {
      return 0;
    }
    int[] before = rows.get(d - 1);
    return skipsFirst(before, k) ? before[k - 1] + 1 : before[k];
  }

  private static boolean skipsFirst(int[] before, int k) {
    return k == before.length || (k > 0 && before[k - 1] >= before[k]);
  }
}
