package dev.kilncl.runtime.internal.descriptor;

/** A check that can fail, and where it is in the Java source. */
public record Site(Kind kind, StackTraceElement frame) {
  /** What is checked. */
  public enum Kind {
    INDEX,
    DIVIDE
  }
}
