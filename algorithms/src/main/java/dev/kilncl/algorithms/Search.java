package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import java.util.NoSuchElementException;

/** Finds places: of the extremes of an array, and of values in a sorted one. */
final class Search {
  private static final int CHUNK = 1024;

  private Search() {}

  static int extreme(Work work, boolean isLeast, DeviceArray values) {
    int n = work.arguments.usable("values", values).length();
    if (n == 0) {
      throw new NoSuchElementException("values is empty");
    }
    SearchLauncher k = work.launcher(SearchLauncher::on, SearchLauncher::on);
    if (values instanceof DeviceInts ints) {
      return ~(int) k.best(n, isLeast, ints);
    } else if (values instanceof DeviceFloats floats) {
      return ~(int) k.best(n, isLeast, floats);
    } else if (n > CHUNK * CHUNK) {
      // A wide rank leaves no room for its place, which takes a second pass. That reads one chunk.
      int chunks = Spans.count(n, CHUNK);
      DeviceLongs codes = work.array(DeviceLongs.class, chunks);
      TopK.rankChunks(work, CHUNK, isLeast, values, codes, work.ints(chunks));
      int first = extreme(work, true, codes) * CHUNK;
      return first
          + extreme(work, isLeast, work.hold(values.slice(first, Spans.end(first, CHUNK, n))));
    } else if (values instanceof DeviceLongs longs) {
      return k.first(n, isLeast, k.best(n, isLeast, longs), longs);
    }
    return k.first(n, isLeast, k.best(n, isLeast, (DeviceDoubles) values), (DeviceDoubles) values);
  }

  static void lowerBound(Work work, DeviceArray sorted, DeviceArray values, DeviceInts places) {
    work.arguments.sameLength("values", values, "places", places);
    work.arguments.disjoint("places", places, "sorted", sorted);
    work.arguments.disjoint("places", places, "values", values);
    SearchLauncher k = work.launcher(SearchLauncher::on, SearchLauncher::on);
    ByType.numeric(
        sorted,
        values,
        (a, b) -> k.lowerBound(places.length(), a, b, places),
        (a, b) -> k.lowerBound(places.length(), a, b, places),
        (a, b) -> k.lowerBound(places.length(), a, b, places),
        (a, b) -> k.lowerBound(places.length(), a, b, places));
  }

  /** The greatest score wins. A narrow one has the complement of its place below it. */
  private static long score(int i, boolean isLeast, Column values) {
    long rank = values.rank(values.get(i), isLeast);
    return values.isWide() ? rank : rank << Integer.SIZE | Integer.toUnsignedLong(~i);
  }

  private static int lowerBound(Column sorted, long bits) {
    long rank = sorted.rank(bits);
    return Spans.first(0, sorted.length(), i -> sorted.rank(sorted.getOr(i, 0)) >= rank);
  }

  @Kernel(reduce = Reduction.MAX)
  static long best(@Index int i, boolean isLeast, int[] values) {
    return score(i, isLeast, Column.of(values));
  }

  @Kernel(reduce = Reduction.MAX)
  static long best(@Index int i, boolean isLeast, long[] values) {
    return score(i, isLeast, Column.of(values));
  }

  @Kernel(reduce = Reduction.MAX)
  static long best(@Index int i, boolean isLeast, float[] values) {
    return score(i, isLeast, Column.of(values));
  }

  @Kernel(reduce = Reduction.MAX)
  static long best(@Index int i, boolean isLeast, double[] values) {
    return score(i, isLeast, Column.of(values));
  }

  @Kernel(reduce = Reduction.MIN)
  static int first(@Index int i, boolean isLeast, long score, long[] values) {
    return score(i, isLeast, Column.of(values)) == score ? i : Integer.MAX_VALUE;
  }

  @Kernel(reduce = Reduction.MIN)
  static int first(@Index int i, boolean isLeast, long score, double[] values) {
    return score(i, isLeast, Column.of(values)) == score ? i : Integer.MAX_VALUE;
  }

  @Kernel
  static void lowerBound(@Index int i, int[] sorted, int[] values, int[] places) {
    places[i] = lowerBound(Column.of(sorted), Column.of(values).get(i));
  }

  @Kernel
  static void lowerBound(@Index int i, long[] sorted, long[] values, int[] places) {
    places[i] = lowerBound(Column.of(sorted), Column.of(values).get(i));
  }

  @Kernel
  static void lowerBound(@Index int i, float[] sorted, float[] values, int[] places) {
    places[i] = lowerBound(Column.of(sorted), Column.of(values).get(i));
  }

  @Kernel
  static void lowerBound(@Index int i, double[] sorted, double[] values, int[] places) {
    places[i] = lowerBound(Column.of(sorted), Column.of(values).get(i));
  }
}
