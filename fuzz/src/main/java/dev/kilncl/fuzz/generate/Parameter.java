package dev.kilncl.fuzz.generate;

/**
 * A kernel's parameter, and what its arguments must be for the kernel to end and have no race.
 *
 * @param axis for a pitch, the index whose extent is its least value
 */
public record Parameter(String name, Role role, int axis) {
  /** The most that a bounded scalar may differ from zero. */
  public static final int BOUND = 12;

  /** What a parameter is for. */
  public enum Role {
    INDEX,
    /** The {@code WorkItem}, for which a launch gives a grid. */
    GRID,
    /** The distance between rows of the outputs. */
    PITCH,
    /** An integer that may limit a loop. */
    BOUNDED,
    /** The length of a row, which each work-item has of every array. */
    ROUNDS,
    /** Any value. */
    SCALAR,
    /** An array that is never written. Two may be the same array. */
    INPUT,
    /** An array of which each work-item has its own part. Two flat ones may be the same array. */
    OUTPUT,
    /** An array that all work-items update atomically, and none reads. */
    TALLY
  }
}
