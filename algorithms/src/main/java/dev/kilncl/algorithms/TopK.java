package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import java.util.function.BiConsumer;

/**
 * Finds the k greatest values. They lie within the k chunks whose maxima are greatest, so it sorts
 * the maxima, and then the elements of those chunks. Both sorts are on the complements of ranks.
 */
final class TopK {
  /** With shorter chunks, one sort of everything is faster. */
  private static final int SHORTEST_CHUNK = 4;

  private TopK() {}

  static void run(Work work, DeviceArray values, DeviceArray best, DeviceInts places) {
    work.arguments.sameLength("best", best, "places", places);
    work.arguments.disjoint("best", best, "values", values);
    work.arguments.disjoint("places", places, "values", values);
    work.arguments.disjoint("places", places, "best", best);
    int k = best.length();
    Arguments.require(
        k <= values.length(), "best has %d elements, but values has only %d", k, values.length());
    if (k == 0) {
      return;
    }
    int root = Integer.highestOneBit((int) Math.sqrt((double) values.length() / k));
    int chunk = root < SHORTEST_CHUNK ? 1 : root;
    TopKLauncher kernels = work.launcher(TopKLauncher::on, TopKLauncher::on);
    int chunks = Spans.count(values.length(), chunk);
    DeviceInts winners =
        least(
            work,
            values,
            chunks,
            k,
            (codes, ids) -> rankChunks(work, chunk, false, values, codes, ids));
    if (chunk > 1) {
      DeviceInts chosen = winners;
      Sort.keys(work, chosen, chosen);
      winners =
          least(
              work,
              values,
              k * chunk,
              k,
              (codes, ids) ->
                  ByType.numeric(
                      values,
                      a -> kernels.rankElement(k * chunk, chunk, chosen, a, codes, ids),
                      a -> kernels.rankElement(k * chunk, chunk, chosen, a, codes, ids),
                      a -> kernels.rankElement(k * chunk, chunk, chosen, a, codes, ids),
                      a -> kernels.rankElement(k * chunk, chunk, chosen, a, codes, ids)));
    }
    work.copy(winners, places);
    Moves.gather(work, values, winners, best);
  }

  /** Sets the codes to the complement of each chunk's greatest rank, and numbers the ids. */
  static void rankChunks(
      Work work,
      int chunk,
      boolean isReversed,
      DeviceArray values,
      DeviceLongs codes,
      DeviceInts ids) {
    TopKLauncher k = work.launcher(TopKLauncher::on, TopKLauncher::on);
    ByType.numeric(
        values,
        a -> k.rankChunk(ids.length(), chunk, isReversed, a, codes, ids),
        a -> k.rankChunk(ids.length(), chunk, isReversed, a, codes, ids),
        a -> k.rankChunk(ids.length(), chunk, isReversed, a, codes, ids),
        a -> k.rankChunk(ids.length(), chunk, isReversed, a, codes, ids));
  }

  /** Has so many codes and their ids written, and returns the ids of the k least. */
  private static DeviceInts least(
      Work work, DeviceArray values, int count, int k, BiConsumer<DeviceLongs, DeviceInts> rank) {
    DeviceLongs codes = work.array(DeviceLongs.class, count);
    DeviceInts ids = work.ints(count);
    rank.accept(codes, ids);
    RadixSort.Side side = new RadixSort.Side(codes, ids);
    RadixSort.run(work, Digits.places(ByType.isWide(values)), side, side);
    return work.hold(ids.slice(0, k));
  }

  private static void rankChunk(
      int id, int chunk, boolean isReversed, Column values, long[] codes, int[] ids) {
    long most = ~values.top();
    for (int k = 0; k < chunk; k++) {
      int i = id * chunk + k;
      long rank = values.rank(values.getOr(i, 0), isReversed);
      most = Math.max(most, Spans.holds(i, values.length()) ? rank : ~values.top());
    }
    codes[id] = ~most;
    ids[id] = id;
  }

  private static void rankElement(
      int j, int chunk, int[] chosen, Column values, long[] codes, int[] ids) {
    int i = chosen[j / chunk] * chunk + j % chunk;
    codes[j] = Spans.holds(i, values.length()) ? ~values.rank(values.get(i)) : values.top();
    ids[j] = i;
  }

  @Kernel
  static void rankChunk(
      @Index int id, int chunk, boolean isReversed, int[] values, long[] codes, int[] ids) {
    rankChunk(id, chunk, isReversed, Column.of(values), codes, ids);
  }

  @Kernel
  static void rankChunk(
      @Index int id, int chunk, boolean isReversed, long[] values, long[] codes, int[] ids) {
    rankChunk(id, chunk, isReversed, Column.of(values), codes, ids);
  }

  @Kernel
  static void rankChunk(
      @Index int id, int chunk, boolean isReversed, float[] values, long[] codes, int[] ids) {
    rankChunk(id, chunk, isReversed, Column.of(values), codes, ids);
  }

  @Kernel
  static void rankChunk(
      @Index int id, int chunk, boolean isReversed, double[] values, long[] codes, int[] ids) {
    rankChunk(id, chunk, isReversed, Column.of(values), codes, ids);
  }

  @Kernel
  static void rankElement(
      @Index int j, int chunk, int[] chosen, int[] values, long[] codes, int[] ids) {
    rankElement(j, chunk, chosen, Column.of(values), codes, ids);
  }

  @Kernel
  static void rankElement(
      @Index int j, int chunk, int[] chosen, long[] values, long[] codes, int[] ids) {
    rankElement(j, chunk, chosen, Column.of(values), codes, ids);
  }

  @Kernel
  static void rankElement(
      @Index int j, int chunk, int[] chosen, float[] values, long[] codes, int[] ids) {
    rankElement(j, chunk, chosen, Column.of(values), codes, ids);
  }

  @Kernel
  static void rankElement(
      @Index int j, int chunk, int[] chosen, double[] values, long[] codes, int[] ids) {
    rankElement(j, chunk, chosen, Column.of(values), codes, ids);
  }
}
