package dev.kilncl.benchmarks.loops;

/**
 * A loop on its data, as a launch and as a parallel stream.
 *
 * @param tolerance how far a float may be from Java's, as a part of the largest
 */
record Loop(String size, Runnable kiln, Runnable java, double tolerance) {
  /** For a loop that must give Java's bits. */
  Loop(String size, Runnable kiln, Runnable java) {
    this(size, kiln, java, 0);
  }

  static String size(int rows, int columns) {
    return rows + " x " + columns;
  }
}
