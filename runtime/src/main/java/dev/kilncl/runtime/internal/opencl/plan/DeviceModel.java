package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.ArrayList;
import java.util.List;

/** Says which schedules suit a launch on a device, likeliest first. */
final class DeviceModel {
  /** Less than so many rounds for each unit are over before a further program would be built. */
  private static final int LEAST_STEPS_PER_UNIT = 1 << 14;

  /** The fewest tiles or strips for each core, which evens out their ends. */
  static final int LEAST_ON_CPU = 4;

  /** One work-item of a GPU takes longer over so many rounds than a launch does. */
  private static final int LONG_LOOP = 256;

  private static final int SHORT_STRIP = 64;

  /** For Kiln's own tests, whose launches are small: any schedule that is legal suits. */
  final boolean suitsAll = Boolean.getBoolean("kiln.test.schedules");

  private final DeviceInfo device;
  private final KernelSpec kernel;
  private final boolean isCpu;

  DeviceModel(DeviceInfo device, KernelSpec kernel) {
    this.device = device;
    this.kernel = kernel;
    isCpu = device.kind() == DeviceInfo.Kind.CPU;
  }

  /** Returns how many rounds of loops a launch has in all, roughly. */
  double work(long[] terms, long[] extents) {
    return (double) GroupShape.size(extents) * steps(terms);
  }

  boolean isLarge(long[] terms, long[] extents) {
    return work(terms, extents) >= (double) LEAST_STEPS_PER_UNIT * device.computeUnits();
  }

  boolean isBrief(long[] terms, long[] extents) {
    return kernel.steps() >= 0 && steps(terms) < LONG_LOOP && !isLarge(terms, extents);
  }

  long steps(long[] terms) {
    return kernel.steps() < 0 ? 1 : terms[kernel.steps()];
  }

  /** The last one suits any device, and those before it are its candidates if there are any. */
  List<Schedule> propose(long[] terms, long[] extents) {
    List<Schedule> all = new ArrayList<>();
    for (int position = kernel.chooseVersion(terms);
        ;
        position = kernel.chooseVersion(terms, position + 1)) {
      Version version = kernel.versions().get(position);
      if (version.walk().isGeneral()) {
        all.add(new Schedule(position, version, Sizes.of(version.width(), 1)));
        return all;
      }
      for (Sizes sizes : sizes(version, terms, extents)) {
        all.add(new Schedule(position, version, sizes));
      }
    }
  }

  /**
   * Leaves out the schedules that would take many times as long as the likeliest. Timing them would
   * hold up the user's launches.
   */
  List<Schedule> worthTiming(List<Schedule> proposed, long[] extents) {
    Version.Walk first = proposed.get(0).version().walk();
    boolean isAlone =
        first == Version.Walk.BLOCKS
            || (first.isTeam()
                && GroupShape.size(extents) < (long) Schedule.GROUP * device.computeUnits());
    List<Schedule> worth = new ArrayList<>(proposed);
    if (isAlone) {
      worth.removeIf(schedule -> schedule.version().walk() != first);
    }
    return worth;
  }

  /** Returns none for a version that does not suit. */
  private List<Sizes> sizes(Version version, long[] terms, long[] extents) {
    boolean isLarge = isLarge(terms, extents);
    Version.Walk walk = version.walk();
    return switch (walk) {
      case CPU_BINS, GPU_BINS ->
          suitsAll || isCpu == (walk == Version.Walk.CPU_BINS)
              ? List.of(Sizes.of(version.width(), 1))
              : List.of();
      case STRIPS, CHUNKS ->
          suitsAll
              ? List.of(Sizes.of(version.width(), 1), Sizes.of(3, 1))
              : isCpu && isLarge ? strips(version, extents) : List.of();
      case ROW_TEAMS, COLUMN_TEAMS, SEGMENTS -> {
        TeamSizes teams = new TeamSizes(device, version, terms, extents, steps(terms));
        yield !hasRoomForGroup()
            ? List.of()
            : suitsAll
                ? teams.some()
                : !isCpu && (isLarge || steps(terms) >= LONG_LOOP) ? teams.likeliest() : List.of();
      }
      case BLOCKS -> {
        TileSizes tiles = new TileSizes(device, version, terms, extents);
        yield !hasRoomForGroup()
            ? List.of()
            : suitsAll ? tiles.someBlock() : isCpu ? List.of() : tiles.blocks(steps(terms));
      }
      default -> {
        TileSizes tiles = new TileSizes(device, version, terms, extents);
        boolean suits = walk != (isCpu ? Version.Walk.GPU_TILE : Version.Walk.CPU_TILE);
        yield suitsAll ? tiles.some() : suits && isLarge ? tiles.likeliest() : List.of();
      }
    };
  }

  private boolean hasRoomForGroup() {
    return Math.min(device.maxGroupSize(), device.maxItems().get(0)) >= Schedule.GROUP;
  }

  private List<Sizes> strips(Version version, long[] extents) {
    long even = GroupShape.size(extents) / LEAST_ON_CPU / device.computeUnits();
    int widest = (int) Math.min(version.width(), Long.highestOneBit(even));
    if (version.walk() == Version.Walk.CHUNKS) {
      return List.of(Sizes.of(Math.max(widest, 1), 1));
    } else if (widest < 2 || extents[0] < 2) {
      return List.of();
    }
    return widest > SHORT_STRIP && extents[0] > SHORT_STRIP
        ? List.of(Sizes.of(widest, 1), Sizes.of(SHORT_STRIP, 1))
        : List.of(Sizes.of(widest, 1));
  }
}
