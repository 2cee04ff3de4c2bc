package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Demands;
import dev.kilncl.runtime.internal.backend.GroupForm;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.opencl.program.EntryPoint;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lays the launches of one version over work-items. Any number of threads may share it. */
final class Grids {
  private static final int MAX_FINISHING_ITEMS = 256;

  /** Enough to even out indices of unequal cost, and few enough to cost nothing themselves. */
  private static final int STRETCHES_PER_CORE = 64;

  private static final int LONGEST_STRETCH = 1 << 16;

  /** Entries index that memory with {@code int}s. */
  private static final long MOST_SPILLED_BYTES = Integer.MAX_VALUE;

  /** More work-items do not run at once on a GPU. */
  private static final int ITEMS_PER_UNIT = 2048;

  private final DeviceInfo device;
  private final boolean isCpu;

  /** The least of all versions, so that the order of a reduction does not depend on the version. */
  private final int groupLimit;

  /** The most items in a group of a version that neither loops nor has a shape of its own. */
  private final int plainLimit;

  /** NVIDIA's driver reports 256 items for every kernel, so only a launch shows if more will do. */
  private final boolean triesTall;

  private final boolean inPatches;

  /** The shape of a group kernel's groups. */
  private final long @Nullable [] fixed;

  /** Whether a group is one work-item to the driver. */
  private final boolean takesTurns;

  private volatile @Nullable Geometry finishing;

  Grids(DeviceInfo device, CompiledKernel kernel, Collection<EntryPoint> entries) {
    KernelSpec spec = kernel.spec();
    Group group = spec.group();
    fixed = group == null ? null : new long[] {group.size(0), group.size(1), group.size(2)};
    this.device = device;
    isCpu = device.kind() == DeviceInfo.Kind.CPU;
    takesTurns = GroupForm.of(group, device) == GroupForm.IN_TURNS;
    int limit = GroupShape.limit(device, spec.privateBytes());
    for (EntryPoint entry : entries) {
      limit = Math.min(limit, entry.groupLimit);
    }
    groupLimit = limit;
    plainLimit = spec.isLarge() && !isCpu ? Math.min(limit, GroupShape.FEW_ITEMS) : limit;

    // NVIDIA's compiler fits a kernel to the group that it declares, whatever it then reports.
    if (group != null && !device.isNvidia() && !takesTurns) {
      entries.forEach(
          entry -> Demands.checkGroupSize(kernel, group.items(), entry.groupLimit, device.name()));
    }
    triesTall =
        device.isNvidia()
            && ((spec.hint() == KernelSpec.Hint.SHARES && spec.indexCount() == 2)
                || (spec.hint() == KernelSpec.Hint.GATHERS && spec.indexCount() == 1));
    inPatches = !isCpu && spec.hint() == KernelSpec.Hint.PATCHES && spec.indexCount() == 2;
  }

  /** Returns false if the driver has built the entry for smaller groups than a schedule needs. */
  boolean allows(Schedule schedule) {
    Version version = schedule.version();
    int across =
        version.walk().isTile() && schedule.sizes().width() > 1 && !isCpu
            ? Schedule.ITEMS_ACROSS
            : 1;
    return Math.min(groupLimit, device.maxItems().get(0))
        >= (schedule.hasFixedGroup() ? Schedule.GROUP : across);
  }

  /** Returns the first piece of a launch. */
  Geometry start(EntryPoint entry, long[] items, Schedule schedule) {
    return layOut(takesTurns ? groups(items) : items, schedule, !entry.hasRefused());
  }

  /** The same for an entry that loops, and whose work-items each need so much memory. */
  Geometry spilling(long[] extents, Schedule schedule, long bytes) {
    long room =
        Math.min(
            MOST_SPILLED_BYTES, Math.min(device.memoryBytes() / 8, device.maxAllocationBytes()));
    long items =
        Math.max(
            1,
            Math.min(
                room / bytes,
                (long) device.computeUnits()
                    * (isCpu ? DeviceModel.LEAST_ON_CPU : ITEMS_PER_UNIT)));
    // Few work-items should still reach all units.
    long each = Math.max(Math.min(items, Schedule.ITEMS_ACROSS), items / device.computeUnits());
    long[] shape = GroupShape.choose(device, (int) Math.min(groupLimit, each), extents, true);
    long blocks = 1;
    for (int d = 0; d < shape.length; d++) {
      blocks = Math.min(items, blocks * Math.min(items, Geometry.ceilDiv(extents[d], shape[d])));
    }
    return Geometry.ofFew(
        device,
        shape,
        extents,
        schedule.sizes().width(),
        Math.min(blocks, items / GroupShape.size(shape)));
  }

  /** Returns the one group that finishes a reduction. */
  Geometry finishing(EntryPoint finish) {
    Geometry known = finishing;
    if (known != null) {
      return known;
    }
    int most = Math.min(finish.groupLimit, device.maxItems().get(0));
    long[] items = {Integer.highestOneBit(Math.min(most, MAX_FINISHING_ITEMS))};
    known = new Geometry(device, items, items, 1, 1, false);
    finishing = known;
    return known;
  }

  boolean isTall(Geometry piece) {
    return triesTall && GroupShape.size(piece.local) > groupLimit;
  }

  private Geometry layOut(long[] extents, Schedule schedule, boolean mayBeTall) {
    Version version = schedule.version();
    Sizes sizes = schedule.sizes();
    int width = sizes.width();
    int height = sizes.height();
    boolean loops = version.walk().loops();
    int limit = loops ? groupLimit : plainLimit;
    long[] shape = null;
    if (fixed != null) {
      shape = takesTurns ? alone(extents) : fixed;
    } else if (schedule.hasFixedGroup()) {
      shape = alone(extents);
      shape[0] = Schedule.GROUP;
      return version.walk().isTeam()
          ? Geometry.ofTeams(device, shape, extents, width, sizes.parts())
          : Geometry.ofBlocks(device, shape, extents, width, height);
    } else if (version.walk().isStrip() || version.walk() == Version.Walk.CPU_BINS) {
      shape = alone(extents);
    } else if (version.walk() == Version.Walk.STRETCHES && isCpu && device.isPocl()) {
      shape = alone(extents);
      width = stretch(extents);
    } else if (version.walk().isTile() && width > 1) {
      shape =
          isCpu
              ? alone(extents)
              : GroupShape.ofTiles(device, groupLimit, Schedule.ITEMS_ACROSS, extents.length);
    } else if (triesTall && mayBeTall && !loops && width * height == 1) {
      shape = GroupShape.tall(device, extents);
    } else if (inPatches) {
      shape = GroupShape.patches(device, limit, extents[0], Geometry.ceilDiv(extents[1], height));
    }

    return shape == null
        ? new Geometry(device, limit, extents, width, height, loops)
        : new Geometry(device, shape, extents, width, height, loops);
  }

  private int stretch(long[] extents) {
    long even = GroupShape.size(extents) / STRETCHES_PER_CORE / device.computeUnits();
    return (int) Math.max(1, Math.min(even, Math.min(extents[0], LONGEST_STRETCH)));
  }

  private static long[] alone(long[] extents) {
    long[] shape = new long[extents.length];
    Arrays.fill(shape, 1);
    return shape;
  }

  private long[] groups(long[] items) {
    long[] groups = new long[items.length];
    Arrays.setAll(groups, d -> items[d] / Objects.requireNonNull(fixed)[d]);
    return groups;
  }
}
