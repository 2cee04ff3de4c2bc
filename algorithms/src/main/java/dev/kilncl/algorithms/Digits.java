package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.WorkItem;

/**
 * The digits of one place, by which a pass of {@link RadixSort} orders the ranks of keys.
 *
 * @param places how many there are. The last has the sign
 */
@DeviceCode
record Digits(int place, int places) {
  static final int BITS = 8;
  static final int RADIX = 1 << BITS;

  static int places(boolean isWide) {
    return isWide ? Long.BYTES : Integer.BYTES;
  }

  int of(Column keys, long bits) {
    long rank = keys.rank(bits);
    int low = keys.isWide() ? (int) (rank >> (place * BITS)) : (int) rank >> (place * BITS);
    return (low ^ (place == places - 1 ? RADIX / 2 : 0)) & (RADIX - 1);
  }

  /** Where a group's count of a digit is, in a table whose running sums are where those keys go. */
  static int entry(WorkItem w, int digit) {
    return digit * w.groupCount(0) + w.groupId(0);
  }
}
