package dev.kilncl.processor.entry;

import dev.kilncl.processor.term.Term;

/** What the runtime passes for a parameter of an entry, as {@code docs/formats.md} describes. */
public sealed interface Binding {
  /** One primitive or pointer, by its word in the descriptor. */
  record Single(String word) implements Binding {}

  /** A value that the host makes from a term, by its word in the descriptor. These come last. */
  record Computed(String word, Term value) implements Binding {}

  /** A record or enum that is a parameter of the Java method. */
  record Leaves(int parameter) implements Binding {}

  /**
   * An array that is a parameter of the Java method.
   *
   * @param isTouched whether the entry needs its elements
   * @param isMeasured whether it needs its length
   * @param isAligned whether the driver is to be told that it starts at a whole vector
   * @param isRestricted whether the driver is to be told that no other parameter overlaps it
   */
  record Array(
      int parameter,
      boolean isTouched,
      boolean isWritten,
      boolean isMeasured,
      boolean isAligned,
      boolean isRestricted)
      implements Binding {}
}
