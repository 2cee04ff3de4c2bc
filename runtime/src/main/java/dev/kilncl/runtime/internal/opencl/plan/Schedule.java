package dev.kilncl.runtime.internal.opencl.plan;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.DeviceInfo;

/**
 * One way to run a launch.
 *
 * @param position that of the version among its kernel's
 */
public record Schedule(int position, Version version, Sizes sizes) {
  /** The work-items in a group of teams or of a block, as {@code docs/formats.md} has them. */
  static final int GROUP = 256;

  /** So many work-items stand along each side of a block. */
  static final int BLOCK_SIDE = 16;

  /** On a GPU, so many work-items take the columns of their tiles in turn. */
  static final int ITEMS_ACROSS = 32;

  /** Returns a number that only this one of its kernel's schedules has. */
  long id() {
    long id = position;
    for (int size :
        new int[] {sizes.width(), sizes.height(), sizes.depth(), sizes.run(), sizes.parts()}) {
      // Each is a power of two, or small.
      id =
          id << Byte.SIZE
              | (Integer.bitCount(size) == 1
                  ? Integer.numberOfTrailingZeros(size)
                  : Integer.SIZE + size);
    }
    return 2 * id + (sizes.keeps() ? 1 : 0);
  }

  /** Returns whether a group must have {@link #GROUP} work-items. */
  boolean hasFixedGroup() {
    return version.walk().isTeam() || version.walk() == Version.Walk.BLOCKS;
  }

  /** Returns how many indices there are for each work-item. */
  double indicesPerItem() {
    return version.walk().isTeam()
        ? 1.0 / sizes.width() / sizes.parts()
        : sizes.width() * sizes.height();
  }

  /** Returns how often each piece is launched. */
  int phases() {
    return sizes.parts() == 1 ? 1 : requireNonNull(version.limits()).phases();
  }

  /** Returns the build options that its program needs beyond those of any other. */
  String options(DeviceInfo device) {
    // With more registers a unit holds only one block, and nothing works while that waits.
    boolean isCapped = device.isNvidia() && version.walk() == Version.Walk.BLOCKS;
    return version.limits() == null
        ? ""
        : sizes.options() + (isCapped ? " -cl-nv-maxrregcount=128" : "");
  }

  /** Says what it is, in a few words for the profile. */
  public String describe() {
    String runs = sizes.run() > 1 ? " in runs of " + sizes.run() : "";
    return switch (version.walk()) {
      case TILE, CPU_TILE, GPU_TILE -> "tiles of " + sizes.width() + " x " + sizes.height() + runs;
      case BLOCKS ->
          "blocks of "
              + BLOCK_SIDE * sizes.width()
              + " x "
              + BLOCK_SIDE * sizes.height()
              + " x "
              + sizes.depth();
      case STRIPS -> "strips of " + sizes.width();
      case CHUNKS -> "chunks of " + version.width() + " rounds";
      case ROW_TEAMS, COLUMN_TEAMS ->
          (sizes.parts() > 1 ? sizes.parts() + " " : "")
              + "teams of "
              + sizes.width()
              + " x "
              + sizes.depth()
              + " rounds"
              + runs
              + (sizes.keeps() ? ", kept" : "");
      case SEGMENTS ->
          "segments of " + GROUP / sizes.width() + " indices x " + sizes.depth() + " rounds";
      case CPU_BINS, GPU_BINS -> "bins";
      case ONCE, STRETCHES, LOOPS ->
          version.width() > 1 ? "vectors of " + version.width() : "single indices";
    };
  }
}
