package dev.kilncl.algorithms;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Int4;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import dev.kilncl.runtime.Grid;

/**
 * Scans ints in one pass, by Merrill and Garland's decoupled look-back. Each group publishes the
 * sum of its tile, and adds up those before it until it meets one that includes all earlier ones.
 */
final class ChainedScan {
  /** How many vectors a work-item holds. */
  private static final int VECTORS = 8;

  private static final int STEP = 4 * SubGroup.SIZE;
  private static final int TILE = 4 * VECTORS * Spans.GROUP;

  /** Above the sum in a tile's state, which is 0 until it has one. */
  private static final long OWN = 1L << 32;

  private static final long INCLUSIVE = 2L << 32;

  private ChainedScan() {}

  static void run(Work work, boolean inclusive, DeviceInts in, DeviceInts out) {
    int tiles = Spans.count(in.length(), TILE);
    DeviceLongs states = work.zeroed(work.array(DeviceLongs.class, tiles + 1));
    work.launcher(ChainedScanLauncher::on, ChainedScanLauncher::on)
        .scan(Grid.groups(tiles), inclusive, in, out, states);
  }

  /** The last of the states counts the tickets. */
  @Kernel(group = Spans.GROUP)
  static void scan(WorkItem w, boolean inclusive, int[] in, int[] out, long[] states) {
    SubGroup team = w.subGroup();
    int tile = Spans.ticket(w, () -> (int) Atomics.add(states, w.groupCount(0), 1));
    int first = tile * TILE + team.id() * VECTORS * STEP + 4 * team.itemIndex();
    int[] values = new int[4 * VECTORS];
    for (int v = 0; v < VECTORS; v++) {
      load(in, first + v * STEP).store(values, 4 * v);
    }

    int sum = 0;
    for (int v = 0; v < VECTORS; v++) {
      Int4 own = Int4.load(values, 4 * v);
      int through = sum + team.inclusiveScan(Reduction.SUM, own.sum());
      Int4 sums =
          new Int4(
              through - own.w() - own.z() - own.y(),
              through - own.w() - own.z(),
              through - own.w(),
              through);
      (inclusive ? sums : sums.minus(own)).store(values, 4 * v);
      sum = team.broadcast(through, SubGroup.SIZE - 1);
    }

    int[] sums = w.localInts(Spans.GROUP / SubGroup.SIZE);
    if (team.itemIndex() == 0) {
      sums[team.id()] = sum;
    }
    w.barrier();
    int before = 0;
    int total = 0;
    for (int t = 0; t < sums.length; t++) {
      before += t < team.id() ? sums[t] : 0;
      total += sums[t];
    }

    before += lookBack(w, states, tile, total);
    for (int v = 0; v < VECTORS; v++) {
      store(Int4.load(values, 4 * v).plus(Int4.all(before)), out, first + v * STEP);
    }
  }

  /**
   * Returns the sum of all tiles before this one. Each work-item looks at one of them at a time.
   */
  private static int lookBack(WorkItem w, long[] states, int tile, int total) {
    publish(w, states, tile, OWN, total);
    int before = 0;
    int nearest = Spans.GROUP;
    for (int last = tile - 1; nearest == Spans.GROUP; last -= Spans.GROUP) {
      int other = last - w.itemIndex();
      long state = INCLUSIVE;
      if (Spans.holds(other, states.length)) {
        do {
          state = Atomics.get(states, other);
        } while (state == 0);
      }
      nearest = w.reduce(Reduction.MIN, state >= INCLUSIVE ? w.itemIndex() : Spans.GROUP);
      before += w.reduce(Reduction.SUM, w.itemIndex() <= nearest ? (int) state : 0);
    }
    publish(w, states, tile, INCLUSIVE, before + total);
    return before;
  }

  private static void publish(WorkItem w, long[] states, int tile, long kind, int sum) {
    if (w.itemIndex() == 0) {
      Atomics.set(states, tile, kind | Integer.toUnsignedLong(sum));
    }
  }

  private static Int4 load(int[] in, int i) {
    return Spans.holds(i, in.length - 3)
        ? Int4.load(in, i)
        : new Int4(get(in, i), get(in, i + 1), get(in, i + 2), 0);
  }

  private static int get(int[] in, int i) {
    return Spans.holds(i, in.length) ? in[i] : 0;
  }

  private static void store(Int4 vector, int[] out, int i) {
    if (Spans.holds(i, out.length - 3)) {
      vector.store(out, i);
    } else {
      set(out, i, vector.x());
      set(out, i + 1, vector.y());
      set(out, i + 2, vector.z());
    }
  }

  private static void set(int[] out, int i, int value) {
    if (Spans.holds(i, out.length)) {
      out[i] = value;
    }
  }
}
