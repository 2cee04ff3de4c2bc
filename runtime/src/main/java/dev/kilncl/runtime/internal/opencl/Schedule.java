package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.descriptor.Version;

/**
 * One way to run a launch.
 *
 * @param position that of the version among its kernel's
 * @param lanes how many indices a strip has, or how many work-items a team; else 1
 */
record Schedule(int position, Version version, int lanes) {

  /** Returns how many indices of the first axis a work-item takes at a time. */
  int width() {
    return version.walk().isStrip() ? lanes : version.walk().isTeam() ? 1 : version.width();
  }

  /** Returns how many work-items share an index. */
  int team() {
    return version.walk().isTeam() ? lanes : 1;
  }

  /** Says what it is, in a few words for the profile. */
  String describe() {
    return switch (version.walk()) {
      case TILE, GPU_TILE -> "tiles of " + version.width() + " x " + version.height();
      case STRIPS -> "strips of " + lanes;
      case CHUNKS -> "chunks of " + version.width() + " rounds";
      case ROW_TEAMS, COLUMN_TEAMS -> "teams of " + lanes;
      case CPU_BINS, GPU_BINS -> "bins";
      case ONCE, STRETCHES, LOOPS ->
          version.width() > 1 ? "vectors of " + version.width() : "single indices";
    };
  }
}
