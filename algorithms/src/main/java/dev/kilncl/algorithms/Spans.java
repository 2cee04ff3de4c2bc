package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.WorkItem;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;

/** Cuts arrays into spans of equal length, without overflow at the end of the longest. */
@DeviceCode
final class Spans {
  /** The work-items of a group, in the forms that have more than one. */
  static final int GROUP = 256;

  /** How many elements a group of one work-item walks. */
  static final int ON_CORE = 1 << 14;

  private Spans() {}

  static int count(int length, int span) {
    return length == 0 ? 0 : (length - 1) / span + 1;
  }

  /** Where a span that starts within an array ends. */
  static int end(int start, int span, int length) {
    return (int) Math.min((long) start + span, length);
  }

  /** Whether an index that may have wrapped is below a length. */
  static boolean holds(int index, int length) {
    // A driver makes one comparison of both, if it sees that the length is not negative.
    return index >= 0 && index < Math.max(0, length);
  }

  /** The first index of a range from which on a test holds, or the range's end. */
  static int first(int from, int to, IntPredicate test) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      boolean holds = test.test(middle);
      high = holds ? middle : high;
      low = holds ? low : middle + 1;
    }
    return low;
  }

  static int clamp(int value, int low, int high) {
    return Math.max(low, Math.min(value, high));
  }

  /**
   * Numbers the groups in the order of their starts, so that all with lower numbers are running or
   * done.
   */
  static int ticket(WorkItem w, IntSupplier next) {
    int ticket = w.broadcast(w.itemIndex() == 0 ? next.getAsInt() : 0, 0);
    return clamp(ticket, 0, w.groupCount(0) - 1);
  }
}
