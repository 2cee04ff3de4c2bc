package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.function.IntPredicate;

class SearchTest {
  @Kernel
  static void search(@Index int i, int step, int[][] rows, int[] out) {
    int[] own = {1, 2, 3};
    int[] haystack = step > 0 ? own : rows[i];
    out[i] = find(haystack, step, value -> value == 7);
  }

  private static int find(int[] values, int step, IntPredicate wanted) {
    for (int k = 1; ; k += step) {
      if (wanted.test(values[k])) {
        return k;
      }
    }
  }

  @OnEachBackend
  void aSearchThatRunsOffAnyArrayEnds(Backend backend) {
    Call search = Call.of(this, "search").over(2);
    int[][] rows = {{7, 0, 0}, {0, 0, 7}};
    search.with(1, rows, new int[2]).assertFaultsLikeJava(backend);
    search.with(-1, rows, new int[2]).assertFaultsLikeJava(backend);
    search.with(Integer.MAX_VALUE, rows, new int[2]).assertFaultsLikeJava(backend);
  }
}
