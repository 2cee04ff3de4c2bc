package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays the launches of one kernel over work-items. Any number of threads may share it. */
final class Grids {
  private final DeviceInfo device;
  private final boolean reduces;

  /** The least of all versions, so that the order of a reduction does not depend on the version. */
  private final int groupLimit;

  /** NVIDIA's driver reports 256 items for every kernel, so only a launch shows if more will do. */
  private final boolean triesTall;

  private volatile @Nullable Geometry last;

  Grids(DeviceInfo device, KernelSpec spec, List<Entry> entries) {
    this.device = device;
    reduces = spec.reduce() != null;
    int limit = GroupShape.limit(device, spec.privateBytes());
    for (Entry entry : entries) {
      limit = Math.min(limit, entry.groupLimit);
    }
    groupLimit = limit;
    triesTall = device.isNvidia() && spec.rowsShareLoads() && spec.indexCount() == 2 && !reduces;
  }

  /** Returns the first piece of a launch. */
  Geometry start(Entry entry, long[] extents, int width) {
    Geometry piece = last;
    if (piece == null || !piece.isAllOf(extents, width) || (entry.hasRefused && isTall(piece))) {
      long[] tall =
          triesTall && !entry.hasRefused && width == 1 ? GroupShape.tall(device, extents) : null;
      piece =
          tall == null
              ? new Geometry(device, groupLimit, extents, width, reduces)
              : new Geometry(device, tall, extents, width, reduces);
      last = piece;
    }
    return piece;
  }

  boolean isTall(Geometry piece) {
    return triesTall && piece.local[0] * piece.local[1] > groupLimit;
  }
}
