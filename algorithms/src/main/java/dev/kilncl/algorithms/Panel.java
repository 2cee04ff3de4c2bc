package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.WorkItem;
import java.util.function.IntToLongFunction;

/**
 * Brings slices of a factor to local memory by way of registers. Each line has a row there. Those
 * beyond the matrix get any elements, since their sums are dropped.
 */
@DeviceCode
final class Panel {
  /** Added to a row, against conflicts between banks. */
  static final int PADDING = 4;

  private Panel() {}

  /**
   * Loads a work-item's elements of a slice.
   *
   * @param start the index of the first line's first element
   * @param inner where in the lines the slice starts
   * @param elements gives that at an index, and for -1 one that changes no sum
   */
  static void fetch(
      WorkItem w,
      Layout.Factor factor,
      int k,
      int start,
      int inner,
      int lines,
      int depth,
      IntToLongFunction elements,
      long[] fetched) {
    int along = inner + along(w, factor, lines, depth);
    int step = factor.isAlong() ? 0 : w.itemCount() / lines;
    int index = start + factor.index(0, line(w, factor, lines, depth), along, k);
    int stride = factor.isAlong() ? w.itemCount() / depth * k : step * factor.lines();
    for (int i = 0; i < fetched.length; i++) {
      fetched[i] = elements.applyAsLong(i * step < k - along ? index + i * stride : -1);
    }
  }

  static void stage(
      WorkItem w, Layout.Factor factor, int lines, int depth, long[] fetched, Column near) {
    int pitch = depth + PADDING;
    if (factor.isAlong()) {
      for (int i = 0; i < fetched.length; i++) {
        near.set(
            (w.itemIndex() / depth + i * (w.itemCount() / depth)) * pitch + w.itemIndex() % depth,
            fetched[i]);
      }
    } else {
      for (int i = 0; i < fetched.length; i++) {
        near.set(
            w.itemIndex() % lines * pitch + w.itemIndex() / lines + i * (w.itemCount() / lines),
            fetched[i]);
      }
    }
  }

  private static int line(WorkItem w, Layout.Factor factor, int lines, int depth) {
    return factor.isAlong() ? w.itemIndex() / depth : w.itemIndex() % lines;
  }

  private static int along(WorkItem w, Layout.Factor factor, int lines, int depth) {
    return factor.isAlong() ? w.itemIndex() % depth : w.itemIndex() / lines;
  }
}
