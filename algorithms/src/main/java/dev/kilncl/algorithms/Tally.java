package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.runtime.DeviceInts;

/**
 * How many elements each part of an array has selected, and after a scan how many come before it.
 * There follow their total, and whether the keys were out of order.
 */
@DeviceCode
record Tally(Work work, DeviceInts starts) {
  static Tally of(Work work, int parts) {
    DeviceInts starts = work.ints(parts + 2);
    work.zeroed(work.hold(starts.slice(parts, parts + 2)));
    return new Tally(work, starts);
  }

  int parts() {
    return starts.length() - 2;
  }

  void scan() {
    DeviceInts counts = work.hold(starts.slice(0, parts() + 1));
    Scan.run(work, false, counts, counts);
  }

  /** Waits for the total. It is -1 if the keys were out of order. */
  int total() {
    int[] last = new int[2];
    starts.download(parts(), last, 0, 2);
    return last[1] == 0 ? last[0] : -1;
  }

  /** Notes that the keys are out of order. */
  static void spoil(int[] counts) {
    counts[counts.length - 1] = 1;
  }

  /** Whether the keys were in order, and no more than so many are selected. */
  static boolean fits(int[] starts, int room) {
    return starts[starts.length - 1] == 0 && starts[starts.length - 2] <= room;
  }
}
