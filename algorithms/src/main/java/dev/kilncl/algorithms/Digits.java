package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.WorkItem;

/** The digits by which ints are sorted. */
@DeviceCode
final class Digits {
  static final int BITS = 8;
  static final int RADIX = 1 << BITS;
  static final int PLACES = Integer.SIZE / BITS;

  private Digits() {}

  static int of(int key, int place) {
    return ((key ^ Integer.MIN_VALUE) >>> (place * BITS)) & (RADIX - 1);
  }

  /** Where a group's count of a digit is, in a table whose running sums are where those keys go. */
  static int entry(WorkItem w, int digit) {
    return digit * w.groupCount(0) + w.groupId(0);
  }
}
