package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Says which schedules suit a launch on a device, likeliest first. */
final class DeviceModel {
  /** On a GPU, so many work-items take the columns of their tiles side by side. */
  static final int ITEMS_ACROSS = 32;

  /** As {@code docs/formats.md} has them. */
  static final int GROUP_OF_TEAMS = 256;

  static final int SMALLEST_TEAM = 4;

  /** Less than so many rounds for each unit are over before a further program would be built. */
  private static final int LEAST_STEPS_PER_UNIT = 1 << 14;

  /** The fewest tiles or strips for each core, which evens out their ends. */
  private static final int LEAST_ON_CPU = 4;

  // The fewest tiles for each unit of a GPU. The more a tile holds, the fewer hide memory's
  // latency.
  private static final int LEAST_COLUMNS = 2048;
  private static final int LEAST_ROWS = 512;
  private static final int LEAST_BLOCKS = 224;

  /** So many work-items with some loads each keep a unit of a GPU busy. */
  private static final int BUSY_ITEMS = 1024;

  /**
   * A lane of a team should have so many rounds, or the team's barriers cost more than they save.
   */
  private static final int LEAST_ROUNDS_PER_LANE = 4;

  /** With more lanes, a group would load less than a line of each row of a column's array. */
  private static final int MOST_LANES_OF_COLUMN = GROUP_OF_TEAMS / 8;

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
        all.add(new Schedule(position, version, 1));
        return all;
      }
      for (int lanes : lanes(version, terms, extents)) {
        all.add(new Schedule(position, version, lanes));
      }
    }
  }

  /** Returns none for a version that does not suit. */
  private List<Integer> lanes(Version version, long[] terms, long[] extents) {
    boolean isLarge = isLarge(terms, extents);
    return switch (version.walk()) {
      case CPU_BINS -> ifSo(isCpu || suitsAll);
      case GPU_BINS -> ifSo(!isCpu || suitsAll);
      case STRIPS, CHUNKS ->
          suitsAll
              ? List.of(version.width(), 3)
              : isCpu && isLarge ? strips(version, extents) : List.of();
      case ROW_TEAMS, COLUMN_TEAMS ->
          Math.min(device.maxGroupSize(), device.maxItems().get(0)) < GROUP_OF_TEAMS
              ? List.of()
              : suitsAll
                  ? List.of(SMALLEST_TEAM, 32)
                  : !isCpu && isLarge ? teams(version, steps(terms), extents) : List.of();
      default -> ifSo(suitsTiles(version, extents));
    };
  }

  private static List<Integer> ifSo(boolean suits) {
    return suits ? List.of(1) : List.of();
  }

  private List<Integer> strips(Version version, long[] extents) {
    long even = GroupShape.size(extents) / LEAST_ON_CPU / device.computeUnits();
    int widest = (int) Math.min(version.width(), Long.highestOneBit(even));
    if (version.walk() == Version.Walk.CHUNKS) {
      return List.of(Math.max(widest, 1));
    } else if (widest < 2 || extents[0] < 2) {
      return List.of();
    }
    return widest > SHORT_STRIP && extents[0] > SHORT_STRIP
        ? List.of(widest, SHORT_STRIP)
        : List.of(widest);
  }

  /** Starts from the size that the compiler prefers, and grows a team until the device is busy. */
  private List<Integer> teams(Version version, long steps, long[] extents) {
    boolean isRow = version.walk() == Version.Walk.ROW_TEAMS;
    long indices = GroupShape.size(extents);
    long busy = (long) BUSY_ITEMS * device.computeUnits();
    long most =
        Math.min(
            isRow ? GROUP_OF_TEAMS : MOST_LANES_OF_COLUMN,
            Long.highestOneBit(steps / LEAST_ROUNDS_PER_LANE));
    if (most < SMALLEST_TEAM || (!isRow && indices >= 2 * busy)) {
      return List.of();
    }
    int lanes = (int) Math.min(most, isRow ? version.width() : SMALLEST_TEAM);
    // Where each lane repeats a part, the compiler prefers few, and only somewhat more will do.
    while (lanes < Math.min(most, (long) version.width() * version.width() / 2)
        && indices * lanes < busy) {
      lanes *= 2;
    }
    return Stream.of(lanes, Math.max(lanes / 2, SMALLEST_TEAM), (int) Math.min(2L * lanes, most))
        .distinct()
        .toList();
  }

  /** Returns false for tiles that do not fit a launch, or would leave part of the device idle. */
  private boolean suitsTiles(Version version, long[] extents) {
    int across = version.width() > 1 && !isCpu ? ITEMS_ACROSS : 1;
    if (extents[0] < (long) across * version.width()
        || (extents.length > 1 && extents[1] < version.height())) {
      return false;
    }
    long tiles = GroupShape.size(extents) / version.width() / version.height();
    int least =
        isCpu
            ? LEAST_ON_CPU
            : version.width() == 1
                ? LEAST_COLUMNS
                : version.height() == 1 ? LEAST_ROWS : LEAST_BLOCKS;
    return suitsAll
        || (tiles >= (long) least * device.computeUnits()
            && !(isCpu && version.walk() == Version.Walk.GPU_TILE));
  }
}
