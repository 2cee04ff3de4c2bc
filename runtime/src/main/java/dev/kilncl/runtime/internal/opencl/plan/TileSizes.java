package dev.kilncl.runtime.internal.opencl.plan;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.descriptor.Limits;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.ArrayList;
import java.util.List;

/** Chooses the sides of tiles and of blocks for one launch. */
final class TileSizes {
  /** A work-item of a GPU should have so many bytes in flight. */
  private static final int BYTES_IN_FLIGHT = 32;

  private static final int FEWEST_LANES = 4;
  private static final int LONGEST_SHARING_SIDE = 8;
  private static final int MOST_SHARING = 32;

  // The fewest tiles for each unit of a GPU. The more a tile shares, the fewer hide memory's
  // latency.
  private static final int LEAST_STREAMING = 2048;
  private static final int LEAST_ROWS = 512;
  private static final int LEAST_SQUARES = 224;

  private static final int SHORTEST_BLOCK_SIDE = 4;
  private static final int BLOCK_DEPTH = 8;
  private static final int PANEL_PADDING = 4;

  /** With more, too few groups would run at once. */
  private static final int MOST_PANEL_BYTES = 48 << 10;

  private final DeviceInfo device;
  private final Version version;
  private final long[] terms;
  private final long[] extents;
  private final boolean isCpu;

  TileSizes(DeviceInfo device, Version version, long[] terms, long[] extents) {
    this.device = device;
    this.version = version;
    this.terms = terms;
    this.extents = extents;
    isCpu = device.kind() == DeviceInfo.Kind.CPU;
  }

  /** Leaves out the tiles that do not fit the launch, or would leave part of the device idle. */
  List<Sizes> likeliest() {
    Limits limits = version.limits();
    List<Sizes> all =
        limits == null
            ? List.of(Sizes.of(version.width(), version.height()))
            : version.walk() == Version.Walk.GPU_TILE ? streaming(limits) : sharing(limits);
    List<Sizes> suitable = new ArrayList<>();
    for (Sizes sizes : all) {
      int least =
          isCpu
              ? DeviceModel.LEAST_ON_CPU
              : sizes.width() == 1 || version.walk() == Version.Walk.GPU_TILE
                  ? LEAST_STREAMING
                  : sizes.height() == 1 ? LEAST_ROWS : LEAST_SQUARES;
      long tiles = GroupShape.size(extents) / sizes.width() / sizes.height();
      if (fits(sizes)
          && tiles >= (long) least * device.computeUnits()
          && !suitable.contains(sizes)) {
        suitable.add(sizes);
      }
    }
    return suitable;
  }

  private boolean fits(Sizes sizes) {
    int across = sizes.width() > 1 && !isCpu ? Schedule.ITEMS_ACROSS : 1;
    return sizes.width() * sizes.height() > 1
        && extents[0] >= (long) across * sizes.width()
        && (extents.length == 1 || extents[1] >= sizes.height());
  }

  /** The largest tile that is about square, and on a GPU a smaller one. */
  private List<Sizes> sharing(Limits limits) {
    Sizes largest = square(Math.min(limits.most(), MOST_SHARING));
    return isCpu
        ? List.of(largest)
        : List.of(largest, square(largest.width() * largest.height() / 2));
  }

  private Sizes square(int lanes) {
    int width = Math.min(version.width(), LONGEST_SHARING_SIDE);
    int height = Math.min(version.height(), LONGEST_SHARING_SIDE);
    while (width * height > Math.max(1, lanes)) {
      if (height > width) {
        height /= 2;
      } else {
        width /= 2;
      }
    }
    return Sizes.of(width, height);
  }

  private List<Sizes> streaming(Limits limits) {
    int wanted = Integer.highestOneBit(BYTES_IN_FLIGHT / Math.max(1, limits.bytes()));
    int lanes = Math.min(limits.most(), Math.max(FEWEST_LANES, wanted));
    List<Sizes> all = new ArrayList<>();
    boolean isNarrow = limits.longestRun() > Integer.BYTES;
    if (version.height() > 1) {
      // Rows share the loads of a stencil. With words, a second column costs up to 16% on an H100.
      int most = isNarrow ? Math.max(lanes, 2 * FEWEST_LANES) : FEWEST_LANES;
      all.add(flat(Math.min(limits.most(), most), FEWEST_LANES));
      if (lanes == BYTES_IN_FLIGHT) {
        all.add(flat(limits.most(), 2 * FEWEST_LANES));
      }
    }
    all.add(flat(Math.min(lanes, version.width()), 1));
    int run = limits.run(terms);
    if (run > 1) {
      // Single elements narrower than a word take more instructions than a GPU has time for.
      all.add(
          isNarrow ? 0 : all.size(),
          flat(Math.max(run, Math.min(lanes, version.width())), 1).inRuns(run));
    }
    all.add(flat(lanes / 2, 1));
    if (extents[0] < 2 * Schedule.ITEMS_ACROSS) {
      all.add(Sizes.of(1, Math.min(lanes, version.height())));
    }
    return all;
  }

  /** A tile of about so many lanes, with so many rows if it can have. */
  private Sizes flat(int lanes, int rows) {
    int width =
        Math.min(version.width(), lanes / Math.min(lanes, Math.min(rows, version.height())));
    return Sizes.of(width, Math.min(version.height(), lanes / width));
  }

  /** For tests: a small tile, and one in runs. */
  List<Sizes> some() {
    Limits limits = version.limits();
    List<Sizes> all = new ArrayList<>();
    all.add(
        limits == null
            ? Sizes.of(version.width(), version.height())
            : square(Math.min(limits.most(), 2 * FEWEST_LANES)));
    int run = limits == null ? 1 : limits.run(terms);
    if (limits != null && run > 1) {
      all.add(
          Sizes.of(run, Math.min(Math.min(2, version.height()), limits.most() / run)).inRuns(run));
    }
    all.removeIf(sizes -> !fits(sizes));
    return all;
  }

  /** The largest blocks that keep the device busy come first. */
  List<Sizes> blocks(long rounds) {
    Limits limits = requireNonNull(version.limits());
    List<Sizes> all = new ArrayList<>();
    for (int lanes = limits.most();
        lanes >= SHORTEST_BLOCK_SIDE * SHORTEST_BLOCK_SIDE;
        lanes /= 2) {
      Sizes sizes = square(lanes).deep(BLOCK_DEPTH);
      long width = (long) sizes.width() * Schedule.BLOCK_SIDE;
      long height = (long) sizes.height() * Schedule.BLOCK_SIDE;
      long blocks = GroupShape.size(extents) / width / height;
      // The smallest still beat single indices where they leave most units idle.
      int least =
          lanes > SHORTEST_BLOCK_SIDE * SHORTEST_BLOCK_SIDE
              ? device.computeUnits()
              : device.computeUnits() / 4;
      if (rounds >= 2 * BLOCK_DEPTH
          && 2 * extents[0] > width
          && 2 * extents[1] > height
          && blocks >= least
          && hasRoom(sizes)) {
        all.add(sizes);
      }
    }
    return all;
  }

  /** For tests. */
  List<Sizes> someBlock() {
    Sizes sizes =
        square(Math.min(requireNonNull(version.limits()).most(), 32)).deep(SHORTEST_BLOCK_SIDE);
    return hasRoom(sizes) ? List.of(sizes) : List.of();
  }

  private boolean hasRoom(Sizes block) {
    long side =
        (long) Math.max(block.width(), block.height()) * Schedule.BLOCK_SIDE + PANEL_PADDING;
    return 2L * block.depth() * side * requireNonNull(version.limits()).bytes()
        < Math.min(device.groups().localBytes(), MOST_PANEL_BYTES);
  }
}
