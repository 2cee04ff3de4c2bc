package dev.kilncl.algorithms;

import dev.kilncl.runtime.Device;

/** How an algorithm spreads its work over a device. */
enum Form {
  /** Each group is one work-item, which walks a long span. For processors with few, fast cores. */
  CORES,

  /** Work-items cooperate in groups, and no group waits for another. */
  GROUPS,

  /** As {@link #GROUPS}, but a group takes over the results of those that started before it. */
  CHAINED;

  static Form of(Device device) {
    if (!device.isGpu() || device.maxGroupSize() < Spans.GROUP) {
      return CORES;
    }
    return device.letsGroupsWait() && device.supportsLongAtomics() ? CHAINED : GROUPS;
  }
}
