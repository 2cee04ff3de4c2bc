package dev.kilncl.processor.ir;

/** Where an array comes from. */
public sealed interface Origin {
  /**
   * The array that the launcher passed for a kernel's parameter, or one of its rows.
   *
   * @param level 0 for the array itself, 1 for its rows, 2 for theirs
   * @param isTracked whether stores are noted, so that the host can tell them from nulls
   */
  record Argument(int parameter, int level, boolean isTracked) implements Origin {}

  /** A lookup table, or the arrays that one {@code new} makes, or their rows. */
  record Fixed(String id, boolean isTable, int length) implements Origin {}
}
