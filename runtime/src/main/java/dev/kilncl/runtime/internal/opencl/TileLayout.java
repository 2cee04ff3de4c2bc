package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;

/** Says which launches suit a version whose work-items take tiles of indices, and their groups. */
final class TileLayout {
  /** On a GPU, so many work-items take the columns of their tiles side by side. */
  private static final int ITEMS_ACROSS = 32;

  // The fewest tiles for each compute unit. The more a tile holds, the fewer hide memory's latency.
  private static final int LEAST_ON_CPU = 4;
  private static final int LEAST_COLUMNS = 2048;
  private static final int LEAST_ROWS = 512;
  private static final int LEAST_BLOCKS = 224;

  /** For Kiln's own tests, whose launches are small. */
  private static final boolean ALWAYS = Boolean.getBoolean("kiln.test.tiles");

  private final DeviceInfo device;
  private final boolean isCpu;
  private final int groupLimit;

  TileLayout(DeviceInfo device, int groupLimit) {
    this.device = device;
    this.groupLimit = groupLimit;
    isCpu = device.kind() == DeviceInfo.Kind.CPU;
  }

  /** Returns false for tiles that do not fit a launch, or would leave part of the device idle. */
  boolean suit(Version version, long[] extents) {
    int across = version.width() > 1 && !isCpu ? ITEMS_ACROSS : 1;
    if (extents[0] < (long) across * version.width()
        || (extents.length > 1 && extents[1] < version.height())
        || Math.min(groupLimit, device.maxItems().get(0)) < across) {
      return false;
    }
    long tiles = GroupShape.size(extents) / version.width() / version.height();
    return ALWAYS
        || (tiles >= (long) leastPerUnit(version) * device.computeUnits()
            && !(isCpu && version.walk() == Version.Walk.GPU_TILE));
  }

  /** Returns the shape of a GPU's groups for tiles of more than one column. */
  long[] groupShape(int dimensions) {
    return GroupShape.ofTiles(device, groupLimit, ITEMS_ACROSS, dimensions);
  }

  private int leastPerUnit(Version version) {
    if (isCpu) {
      return LEAST_ON_CPU;
    } else if (version.width() == 1) {
      return LEAST_COLUMNS;
    }
    return version.height() == 1 ? LEAST_ROWS : LEAST_BLOCKS;
  }
}
