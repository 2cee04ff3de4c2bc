package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.Arrays;

/**
 * Cuts a launch into pieces that every driver accepts, and gives each its grid. It starts at the
 * first piece. All arrays are by OpenCL dimension.
 *
 * <p>A <em>block</em> is what one group covers when each of its items takes one step.
 */
final class Geometry {
  /** The most groups in a piece of a reduction, each of which leaves one partial result. */
  static final int MAX_PARTIALS = 65_535;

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

  final long[] first;
  final long[] count;
  final long[] global;
  final long[] local;

  private final long[] extents;
  private final long[] pieceCounts;
  private final int width;
  private final int height;
  private final boolean reduces;
  private final long wantedGroups;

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
    this.local = local;
    this.height = height;
    this.extents = extents;
    this.width = width;
    this.reduces = reduces;
    long perUnit = width > 1 ? STREAMING_GROUPS_PER_UNIT : REDUCTION_GROUPS_PER_UNIT;
    wantedGroups = Math.min(device.computeUnits() * perUnit, MAX_WANTED_GROUPS);
    first = new long[extents.length];
    count = new long[extents.length];
    pieceCounts = new long[extents.length];
    global = new long[extents.length];
    sizePieces();
    shapePiece();
  }

  private static long[] items(long[] extents, int width, int height) {
    long[] items = extents.clone();
    items[0] = ceilDiv(extents[0], width);
    if (height > 1) {
      items[1] = ceilDiv(extents[1], height);
    }
    return items;
  }

  /** Returns whether this is the only piece of such a launch. Then it never changes. */
  boolean isAllOf(long[] otherExtents) {
    return Arrays.equals(extents, otherExtents) && Arrays.equals(extents, pieceCounts);
  }

  /** Moves to the next piece, if there is one. */
  boolean next() {
    for (int d = 0; d < extents.length; d++) {
      if (count[d] < extents[d] - first[d]) {
        first[d] += count[d];
        Arrays.fill(first, 0, d, 0);
        shapePiece();
        return true;
      }
    }
    return false;
  }

  /** Returns how many groups this piece has. */
  int groups() {
    long groups = 1;
    for (int d = 0; d < extents.length; d++) {
      groups *= global[d] / local[d];
    }
    return Math.toIntExact(groups);
  }

  /** Cuts fall between blocks, and for an index kernel on multiples of 64 in dimension 0. */
  private void sizePieces() {
    long room = reduces ? MAX_REDUCTION_BLOCKS : Integer.MAX_VALUE;
    for (int d = 0; d < extents.length; d++) {
      long blocks = d == 0 || reduces ? room : Math.min(room, MAX_OUTER_GROUPS);
      pieceCounts[d] =
          Math.min(extents[d], Math.min(MAX_COUNT / blockLength(d), blocks) * blockLength(d));
      room /= ceilDiv(pieceCounts[d], blockLength(d));
    }
  }

  private void shapePiece() {
    long blocks = 1;
    for (int d = 0; d < extents.length; d++) {
      count[d] = Math.min(pieceCounts[d], extents[d] - first[d]);
      blocks *= ceilDiv(count[d], blockLength(d));
    }
    long steps = reduces ? Math.min(ceilDiv(blocks, wantedGroups), MAX_STEPS) : 1;
    for (int d = 0; d < extents.length; d++) {
      long along = ceilDiv(count[d], blockLength(d));
      long groups = ceilDiv(along, steps);
      steps /= ceilDiv(along, groups);
      global[d] = groups * local[d];
    }
  }

  private long blockLength(int dimension) {
    return local[dimension] * (dimension == 0 ? width : dimension == 1 ? height : 1);
  }

  static long ceilDiv(long positive, long divisor) {
    return (positive - 1) / divisor + 1;
  }
}
