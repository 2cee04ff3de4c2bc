package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.WorkItem;
import java.util.function.IntToLongFunction;

/** The part of an array that a group holds in local memory, where each work-item has a run. */
@DeviceCode
final class LocalTile {
  /** Odd, so that the runs start in different banks. With more, longs would not fit in 32 KiB. */
  static final int RUN = 13;

  static final int SIZE = RUN * Spans.GROUP;

  private LocalTile() {}

  /** Fills a tile, given the element for each place in it, and gives the work-item its run. */
  static void load(WorkItem w, IntToLongFunction elements, Column near, long[] run) {
    for (int k = 0; k < RUN; k++) {
      run[k] = elements.applyAsLong(k * Spans.GROUP + w.itemIndex());
    }
    for (int k = 0; k < RUN; k++) {
      near.set(k * Spans.GROUP + w.itemIndex(), run[k]);
    }
    w.barrier();
    for (int k = 0; k < RUN; k++) {
      run[k] = near.get(w.itemIndex() * RUN + k);
    }
  }

  static void share(WorkItem w, long[] run, Column near) {
    for (int k = 0; k < RUN; k++) {
      near.set(w.itemIndex() * RUN + k, run[k]);
    }
  }

  /** Writes the group's tile back, once all runs are shared. */
  static void store(WorkItem w, Column near, boolean decodes, Column out) {
    w.barrier();
    for (int k = 0; k < RUN; k++) {
      int place = k * Spans.GROUP + w.itemIndex();
      out.put(w.groupId(0) * SIZE + place, decodes ? out.decode(near.get(place)) : near.get(place));
    }
  }
}
