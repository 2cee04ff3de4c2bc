package dev.kilncl.runtime.internal.opencl.plan;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.descriptor.Limits;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.List;
import java.util.stream.Stream;

/** Chooses how many work-items share an index in one launch, and how many rounds each takes. */
final class TeamSizes {
  private static final int SMALLEST = 4;
  private static final int USUAL_ALONG_ROW = 16;
  private static final int USUAL_DOWN_COLUMN = 8;

  /** With more lanes, a group would load less than a line of each row of a column's array. */
  private static final int MOST_LANES_OF_COLUMN = Schedule.GROUP / 8;

  /** A lane should have so many rounds, or the team's barriers cost more than they save. */
  private static final int LEAST_DEPTH = 8;

  private static final int USUAL_DEPTH = 16;

  /** Single work-items do better with shorter segments, several of which share a line. */
  private static final int LEAST_SEGMENT = 16;

  private static final int LINE_BYTES = 128;

  /** Ragged loops leave many lanes idle, unless they are about this long. */
  private static final int LEAST_RAGGED_ROUNDS = 256;

  /** So many groups keep a unit of a GPU busy, and so many fill it. */
  private static final int FEWEST_GROUPS = 3;

  private static final int MOST_GROUPS = 8;

  /** A part should have so many chunks, since parts cost further launches. */
  private static final int LEAST_CHUNKS = 4;

  private static final int MOST_PARTS = 1024;

  private final Limits limits;
  private final boolean isRow;

  /** Whether the loops differ in length, or a team starts them again and again. */
  private final boolean isRagged;

  private final boolean areSegments;
  private final long indices;
  private final long rounds;
  private final long units;
  private final int run;

  TeamSizes(DeviceInfo device, Version version, long[] terms, long[] extents, long steps) {
    limits = requireNonNull(version.limits());
    rounds = limits.rounds() < 0 ? steps : terms[limits.rounds()];
    isRagged = limits.rounds() < 0 || steps > rounds;
    areSegments = version.walk() == Version.Walk.SEGMENTS;
    isRow = version.walk() == Version.Walk.ROW_TEAMS;
    indices = GroupShape.size(extents);
    units = device.computeUnits();
    run = limits.run(terms);
  }

  /** Starts from a usual size, and grows a team until the device is busy. */
  List<Sizes> likeliest() {
    if (areSegments) {
      return segments();
    }
    int most =
        (int)
            Math.min(
                isRow ? Schedule.GROUP : MOST_LANES_OF_COLUMN,
                Long.highestOneBit(rounds / LEAST_DEPTH));
    // Single work-items would take a line each, and their rows would not all stay in the cache.
    most =
        isRow && rounds >= SMALLEST * SMALLEST && rounds * limits.bytes() >= LINE_BYTES
            ? Math.max(most, SMALLEST)
            : most;
    // Down columns, single work-items load whole lines too, and only need to be enough.
    if (most < SMALLEST
        || (!isRow && groups(1) >= MOST_GROUPS * units)
        || (isRagged && rounds < LEAST_RAGGED_ROUNDS && groups(1) >= FEWEST_GROUPS * units)) {
      return List.of();
    }
    int lanes = Math.min(most, isRow ? USUAL_ALONG_ROW : USUAL_DOWN_COLUMN);
    // Lanes wait for a part in order, and the longer the more they are.
    boolean keepsRow =
        limits.keeps() && !limits.isOrdered() && rounds <= (long) Schedule.GROUP * USUAL_DEPTH;
    while (lanes < most
        && (groups(lanes) < (limits.isOrdered() ? FEWEST_GROUPS : MOST_GROUPS) * units
            || (keepsRow && (long) lanes * USUAL_DEPTH < rounds))) {
      lanes *= 2;
    }
    Sizes deep = of(lanes, USUAL_DEPTH);
    Sizes wide = of(Math.min(2 * lanes, most), LEAST_DEPTH);
    // The fewer rows a unit has at a time, the more of them its cache still has for the next loop.
    boolean isWideFirst = limits.keeps() && limits.isOrdered();
    return Stream.of(
            isWideFirst ? wide : deep,
            isWideFirst ? deep : wide,
            of(Math.max(lanes / 2, SMALLEST), USUAL_DEPTH))
        .distinct()
        .toList();
  }

  /** A group takes as many indices as it can, so that many of them work on each chunk. */
  private List<Sizes> segments() {
    int lanes = 1;
    while (lanes < Schedule.GROUP
        && 2L * lanes * LEAST_DEPTH <= rounds
        && groups(lanes) < MOST_GROUPS * units) {
      lanes *= 2;
    }
    Sizes sizes = Sizes.of(lanes, 1);
    return rounds < LEAST_SEGMENT
        ? List.of()
        : Stream.of(LEAST_DEPTH, USUAL_DEPTH)
            .map(depth -> sizes.deep(Math.min(depth, limits.most())))
            .distinct()
            .toList();
  }

  private long groups(int lanes) {
    return indices * lanes / Schedule.GROUP;
  }

  private Sizes of(int lanes, int deepest) {
    int depth = Math.min(limits.most(), Math.max(deepest, run));
    while (depth > Math.max(SMALLEST, run) && (long) lanes * depth > rounds * 3 / 2) {
      depth /= 2;
    }
    int parts = 1;
    while (limits.phases() > 0
        && parts < MOST_PARTS
        && groups(lanes * parts) < MOST_GROUPS * units
        && LEAST_CHUNKS * 2L * parts * lanes * depth <= rounds) {
      parts *= 2;
    }
    Sizes sizes = exactly(lanes, depth).inRuns(run);
    return parts == 1 ? sizes : sizes.inParts(parts).keeping(false);
  }

  private Sizes exactly(int lanes, int depth) {
    return Sizes.of(lanes, 1)
        .deep(depth)
        .keeping(limits.keeps() && limits.rounds() >= 0 && (long) lanes * depth >= rounds);
  }

  /** For tests: short chunks, in parts if possible, and longer ones in runs. */
  List<Sizes> some() {
    return List.of(
        Sizes.of(areSegments ? 1 : SMALLEST, 1).deep(2).inParts(limits.phases() > 0 ? 2 : 1),
        exactly(32, Math.max(SMALLEST, run)).inRuns(run));
  }
}
