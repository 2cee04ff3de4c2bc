package dev.kilncl.processor.ir;

/** A place where a kernel can fault, and the exception that it means. */
public sealed interface Site {
  Position position();

  /** An index outside its array. The details are the index and the length. */
  record BadIndex(Position position) implements Site {}

  /** An integer division by zero. */
  record ZeroDivisor(Position position) implements Site {}
}
