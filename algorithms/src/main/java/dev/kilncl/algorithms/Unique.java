package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.Grid;

/**
 * Copies each value once. Nothing may be written until the input is known to be sorted and the
 * output to have room, so groups first pack each tile by itself, and need not read it again.
 */
final class Unique {
  private Unique() {}

  static int run(Work work, DeviceArray in, DeviceArray out) {
    work.arguments.disjoint("out", out, "in", in);
    int count = ifSorted(work, in, out);
    if (count >= 0) {
      return count;
    }
    DeviceArray sorted = work.like(in, in.length());
    Sort.keys(work, in, sorted);
    return ifSorted(work, sorted, out);
  }

  /** Returns the number of values, or -1 with nothing written if they are out of order. */
  private static int ifSorted(Work whole, DeviceArray in, DeviceArray out) {
    try (Work work = whole.part()) {
      if (work.form == Form.CORES) {
        return Selection.firstOfEach(work, in).moveTo(in, out);
      }
      Tally tally = Tally.of(work, Spans.count(in.length(), LocalTile.SIZE));
      DeviceInts starts = tally.starts();
      DeviceArray packed = work.like(in, in.length());
      Grid grid = Grid.groups(tally.parts());
      UniqueLauncher k = work.launcher(UniqueLauncher::on, UniqueLauncher::on);
      ByType.numeric(
          in,
          packed,
          (a, b) -> k.pack(grid, a, b, starts),
          (a, b) -> k.pack(grid, a, b, starts),
          (a, b) -> k.pack(grid, a, b, starts),
          (a, b) -> k.pack(grid, a, b, starts));
      tally.scan();
      ByType.numeric(
          packed,
          out,
          (a, b) -> k.join(grid, starts, a, b),
          (a, b) -> k.join(grid, starts, a, b),
          (a, b) -> k.join(grid, starts, a, b),
          (a, b) -> k.join(grid, starts, a, b));
      int count = tally.total();
      Arguments.hasRoom("out", out, count);
      return count;
    }
  }

  private static void pack(WorkItem w, Column in, Column packed, int[] counts) {
    int tile = w.groupId(0) * LocalTile.SIZE;
    int first = tile + w.itemIndex() * LocalTile.RUN;
    Column near = in.local(w, LocalTile.SIZE);
    long[] run = new long[LocalTile.RUN];
    // The last value fills up the tile, and so neither rises nor falls.
    long last = in.getOr(in.length() - 1, 0);
    long before = in.rank(in.getOr(first - 1, last));
    LocalTile.load(w, place -> in.getOr(tile + place, last), near, run);
    int rises = 0;
    int falls = 0;
    for (int k = 0; k < LocalTile.RUN; k++) {
      long own = in.rank(run[k]);
      rises |= in.exceeds(own, before) ? 1 << k : 0;
      falls |= in.exceeds(before, own) ? 1 << k : 0;
      before = own;
    }
    rises |= first == 0 ? 1 : 0;
    falls &= first == 0 ? ~1 : -1;
    // One fall makes more than a tile holds.
    int own = falls != 0 ? LocalTile.SIZE + 1 : Integer.bitCount(rises);
    int place = w.exclusiveScan(Reduction.SUM, own);
    int count = w.broadcast(place + own, Spans.GROUP - 1);
    if (count > LocalTile.SIZE) {
      Tally.spoil(counts);
      return;
    }
    w.barrier();
    for (int k = 0; k < LocalTile.RUN; k++) {
      if ((rises >> k & 1) != 0) {
        near.put(place++, run[k]);
      }
    }
    w.barrier();
    for (int i = w.itemIndex(); i < count; i += Spans.GROUP) {
      packed.put(tile + i, near.getOr(i, 0));
    }
    if (w.itemIndex() == 0) {
      counts[w.groupId(0)] = count;
    }
  }

  private static void join(WorkItem w, int[] starts, Column packed, Column out) {
    int start = starts[w.groupId(0)];
    int count = Tally.fits(starts, out.length()) ? starts[w.groupId(0) + 1] - start : 0;
    long[] own = new long[LocalTile.RUN];
    for (int k = 0; k < LocalTile.RUN; k++) {
      int i = k * Spans.GROUP + w.itemIndex();
      own[k] = i < count ? packed.getOr(w.groupId(0) * LocalTile.SIZE + i, 0) : 0;
    }
    for (int k = 0; k < LocalTile.RUN; k++) {
      int i = k * Spans.GROUP + w.itemIndex();
      if (i < count) {
        out.put(start + i, own[k]);
      }
    }
  }

  @Kernel(group = Spans.GROUP)
  static void pack(WorkItem w, int[] in, int[] packed, int[] counts) {
    pack(w, Column.of(in), Column.of(packed), counts);
  }

  @Kernel(group = Spans.GROUP)
  static void pack(WorkItem w, long[] in, long[] packed, int[] counts) {
    pack(w, Column.of(in), Column.of(packed), counts);
  }

  @Kernel(group = Spans.GROUP)
  static void pack(WorkItem w, float[] in, float[] packed, int[] counts) {
    pack(w, Column.of(in), Column.of(packed), counts);
  }

  @Kernel(group = Spans.GROUP)
  static void pack(WorkItem w, double[] in, double[] packed, int[] counts) {
    pack(w, Column.of(in), Column.of(packed), counts);
  }

  @Kernel(group = Spans.GROUP)
  static void join(WorkItem w, int[] starts, int[] packed, int[] out) {
    join(w, starts, Column.of(packed), Column.of(out));
  }

  @Kernel(group = Spans.GROUP)
  static void join(WorkItem w, int[] starts, long[] packed, long[] out) {
    join(w, starts, Column.of(packed), Column.of(out));
  }

  @Kernel(group = Spans.GROUP)
  static void join(WorkItem w, int[] starts, float[] packed, float[] out) {
    join(w, starts, Column.of(packed), Column.of(out));
  }

  @Kernel(group = Spans.GROUP)
  static void join(WorkItem w, int[] starts, double[] packed, double[] out) {
    join(w, starts, Column.of(packed), Column.of(out));
  }
}
