package dev.kilncl.runtime.internal.descriptor;

import org.jspecify.annotations.Nullable;

/**
 * A place that can fault, and where it is in the Java source.
 *
 * @param thrown what a {@code THROW} site throws; null for the others
 */
public record Site(Kind kind, StackTraceElement frame, @Nullable Thrown thrown) {
  /** How the place faults. */
  public enum Kind {
    INDEX,
    DIVIDE,
    THROW
  }

  /** An exception's class, and the class and value of its constructor's argument if it has one. */
  public record Thrown(String className, @Nullable String parameter, @Nullable String message) {}
}
