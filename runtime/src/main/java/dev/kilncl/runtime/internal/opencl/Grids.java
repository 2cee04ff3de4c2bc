package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Demands;
import dev.kilncl.runtime.internal.backend.GroupForm;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lays the launches of one kernel over work-items. Any number of threads may share it. */
final class Grids {
  private static final int MAX_FINISHING_ITEMS = 256;
  private static final long[] ALONE = {1, 1, 1};

  private final DeviceInfo device;
  private final boolean reduces;

  /** The least of all versions, so that the order of a reduction does not depend on the version. */
  private final int groupLimit;

  /** NVIDIA's driver reports 256 items for every kernel, so only a launch shows if more will do. */
  private final boolean triesTall;

  /** The shape of a group kernel's groups. */
  private final long @Nullable [] fixed;

  /** Whether a group is one work-item to the driver. */
  private final boolean takesTurns;

  private volatile @Nullable Geometry last;

  Grids(DeviceInfo device, CompiledKernel kernel, List<Entry> entries) {
    KernelSpec spec = kernel.spec();
    Group group = spec.group();
    fixed = group == null ? null : new long[] {group.size(0), group.size(1), group.size(2)};
    this.device = device;
    takesTurns = GroupForm.of(group, device) == GroupForm.IN_TURNS;
    reduces = spec.reduce() != null;
    int limit = GroupShape.limit(device, spec.privateBytes());
    for (Entry entry : entries) {
      limit = Math.min(limit, entry.groupLimit);
    }
    groupLimit = limit;
    // NVIDIA's compiler fits a kernel to the group that it declares, whatever it then reports.
    if (group != null && !device.isNvidia() && !takesTurns) {
      entries.forEach(
          entry -> Demands.checkGroupSize(kernel, group.items(), entry.groupLimit, device.name()));
    }
    triesTall = device.isNvidia() && spec.rowsShareLoads() && spec.indexCount() == 2 && !reduces;
  }

  /** Returns the first piece of a launch. */
  Geometry start(Entry entry, long[] items, int width) {
    long[] extents = takesTurns ? groups(items) : items;
    Geometry piece = last;
    if (piece == null || !piece.isAllOf(extents, width) || (entry.hasRefused && isTall(piece))) {
      long[] shape =
          triesTall && !entry.hasRefused && width == 1
              ? GroupShape.tall(device, extents)
              : takesTurns ? ALONE : fixed;
      piece =
          shape == null
              ? new Geometry(device, groupLimit, extents, width, reduces)
              : new Geometry(device, shape, extents, width, reduces);
      last = piece;
    }
    return piece;
  }

  /** Returns the one group that finishes a reduction. */
  Geometry finishing(Entry finish) {
    int most = Math.min(finish.groupLimit, device.maxItems().get(0));
    long[] items = {Integer.highestOneBit(Math.min(most, MAX_FINISHING_ITEMS))};
    return new Geometry(device, items, items, 1, false);
  }

  boolean isTall(Geometry piece) {
    return triesTall && piece.local[0] * piece.local[1] > groupLimit;
  }

  private long[] groups(long[] items) {
    long[] groups = new long[items.length];
    Arrays.setAll(groups, d -> items[d] / Objects.requireNonNull(fixed)[d]);
    return groups;
  }
}
