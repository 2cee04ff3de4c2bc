package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.Arrays;

/**
 * Cuts a launch into pieces that every driver accepts, and gives each its grid. It starts at the
 * first piece. All arrays are by OpenCL dimension.
 *
 * <p>A <em>block</em> is what one group covers when each of its items takes one step.
 */
public final class Geometry {
  /** The most groups in a piece of a reduction, each of which leaves one partial result. */
  static final int MAX_PARTIALS = 65_535;

  /** Entries take pieces that start at multiples of this. */
  public static final int CUT = 64;

  private static final long MAX_COUNT = 1L << 30;

  /** NVIDIA's limit in dimensions 1 and 2. */
  private static final long MAX_OUTER_GROUPS = 65_535;

  /** Bounds the rounding error that a work-item of a reduction gathers in sequence. */
  private static final long MAX_STEPS = 1024;

  /** An eighth of what the partials could cover: the rest is room for rounding up. */
  private static final long MAX_REDUCTION_BLOCKS = 1L << 23;

  private static final long REDUCTION_GROUPS_PER_UNIT = 16;

  /** One that only streams has enough loads in flight with so few. */
  private static final long STREAMING_GROUPS_PER_UNIT = 4;

  private static final long MAX_WANTED_GROUPS = 8192;

  public final long[] first;
  public final long[] count;
  public final long[] global;
  public final long[] local;

  private final DeviceInfo device;
  private final long[] extents;
  private final boolean isWhole;
  private final int width;
  private final int height;
  private final int team;
  private final int parts;
  private final boolean reduces;
  private final long wantedGroups;
  private final long mostGroups;

  Geometry(
      DeviceInfo device, int groupLimit, long[] extents, int width, int height, boolean reduces) {
    this(
        device,
        GroupShape.choose(device, groupLimit, items(extents, width, height), reduces),
        extents,
        width,
        height,
        reduces);
  }

  Geometry(
      DeviceInfo device, long[] local, long[] extents, int width, int height, boolean reduces) {
    this(device, local, extents, width, height, 1, 1, reduces, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /** For an entry that loops, in pieces of at most so many groups. */
  static Geometry ofFew(DeviceInfo device, long[] local, long[] extents, int width, long groups) {
    return new Geometry(device, local, extents, width, 1, 1, 1, true, Long.MAX_VALUE, groups);
  }

  /** For so many work-items to each index, in each of so many groups. */
  static Geometry ofTeams(DeviceInfo device, long[] local, long[] extents, int team, int parts) {
    return new Geometry(
        device, local, extents, 1, 1, team, parts, false, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /** For a group of one dimension whose work-items stand in a square, each with a tile. */
  static Geometry ofBlocks(DeviceInfo device, long[] local, long[] extents, int width, int height) {
    int side = Schedule.BLOCK_SIDE;
    return new Geometry(
        device,
        local,
        extents,
        width,
        side * height,
        side,
        1,
        false,
        Long.MAX_VALUE,
        Long.MAX_VALUE);
  }

  private Geometry(
      DeviceInfo device,
      long[] local,
      long[] extents,
      int width,
      int height,
      int team,
      int parts,
      boolean reduces,
      long mostIndices,
      long mostGroups) {
    this.mostGroups = mostGroups;
    this.team = team;
    this.parts = parts;
    this.device = device;
    this.local = local;
    this.height = height;
    this.extents = extents;
    this.width = width;
    this.reduces = reduces;
    long perUnit = width > 1 ? STREAMING_GROUPS_PER_UNIT : REDUCTION_GROUPS_PER_UNIT;
    wantedGroups = Math.min(device.computeUnits() * perUnit, MAX_WANTED_GROUPS);
    first = new long[extents.length];
    count = new long[extents.length];
    global = new long[extents.length];
    sizePiece(extents.length - 1, mostIndices);
    shapePiece();
    isWhole = Arrays.equals(count, extents);
  }

  /** Returns the same launch, at a first piece of about so many indices at most. */
  public Geometry limitedTo(long mostIndices) {
    return isWhole && indices() <= mostIndices
        ? this
        : new Geometry(
            device, local, extents, width, height, team, parts, reduces, mostIndices, mostGroups);
  }

  boolean isFirst() {
    return Arrays.stream(first).allMatch(index -> index == 0);
  }

  public boolean isLast() {
    for (int d = 0; d < extents.length; d++) {
      if (first[d] + count[d] < extents[d]) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether this is the only piece. Then it never changes. */
  public boolean isWhole() {
    return isWhole;
  }

  /** Returns how many indices this piece has. */
  public long indices() {
    return GroupShape.size(count);
  }

  private static long[] items(long[] extents, int width, int height) {
    long[] items = extents.clone();
    items[0] = ceilDiv(extents[0], width);
    if (height > 1) {
      items[1] = ceilDiv(extents[1], height);
    }
    return items;
  }

  /** Moves to the next piece, if there is one. */
  public boolean next() {
    return next(Long.MAX_VALUE);
  }

  /** The same, to one of about so many indices at most. */
  public boolean next(long mostIndices) {
    for (int d = 0; d < extents.length; d++) {
      if (count[d] < extents[d] - first[d]) {
        first[d] += count[d];
        Arrays.fill(first, 0, d, 0);
        sizePiece(d, mostIndices);
        shapePiece();
        return true;
      }
    }
    return false;
  }

  /** Returns how many groups this piece has. */
  public int groups() {
    long groups = 1;
    for (int d = 0; d < extents.length; d++) {
      groups *= global[d] / local[d];
    }
    return Math.toIntExact(groups);
  }

  /** Returns how many work-items any piece of {@link #ofFew} has at most. */
  long mostItems() {
    return mostGroups * GroupShape.size(local);
  }

  /** Sizes the dimensions up to one. Those after it are in the middle of their piece. */
  private void sizePiece(int last, long mostIndices) {
    long room = Math.max(1, mostIndices / (GroupShape.size(local) * width * height / team));
    room =
        Math.min(
            room,
            reduces
                ? MAX_REDUCTION_BLOCKS
                : team > 1 ? MAX_COUNT / local[0] / parts : Integer.MAX_VALUE);
    for (int d = last + 1; d < extents.length; d++) {
      room = Math.max(1, room / ceilDiv(count[d], blockLength(d)));
    }
    for (int d = 0; d <= last; d++) {
      long blocks = d == 0 || reduces ? room : Math.min(room, MAX_OUTER_GROUPS);
      count[d] = cut(d, Math.min(MAX_COUNT / blockLength(d), blocks) * blockLength(d));
      room = Math.max(1, room / ceilDiv(count[d], blockLength(d)));
    }
  }

  /** Cuts between blocks, in dimension 0 at a multiple of 64, and leaves no less than a tile. */
  private long cut(int dimension, long most) {
    long left = extents[dimension] - first[dimension];
    if (left <= most) {
      return left;
    }
    long step = blockLength(dimension);
    while (dimension == 0 && step % CUT != 0) {
      step *= 2;
    }
    long length = Math.max(step, most - most % step);
    boolean mayBeTiles = !reduces && width * height > 1 && dimension < 2;
    if (mayBeTiles && left - length < blockLength(dimension)) {
      return length > step ? length - step : left;
    }
    return Math.min(length, left);
  }

  private void shapePiece() {
    long blocks = 1;
    for (int d = 0; d < extents.length; d++) {
      blocks *= ceilDiv(count[d], blockLength(d));
    }
    long steps = reduces ? Math.min(ceilDiv(blocks, wantedGroups), MAX_STEPS) : 1;
    long left = mostGroups;
    for (int d = 0; d < extents.length; d++) {
      long along = ceilDiv(count[d], blockLength(d));
      long groups = ceilDiv(along, steps);
      steps /= ceilDiv(along, groups);
      groups = Math.min(groups, left);
      left /= groups;
      global[d] = groups * local[d] * (d == 0 ? parts : 1);
    }
  }

  private long blockLength(int dimension) {
    return dimension == 0
        ? local[0] * width / team
        : local[dimension] * (dimension == 1 ? height : 1);
  }

  public static long ceilDiv(long positive, long divisor) {
    return (positive - 1) / divisor + 1;
  }
}
