package dev.kilncl.runtime.internal.descriptor;

import org.jspecify.annotations.Nullable;

/**
 * A place that can fault, and where it is in the Java source.
 *
 * @param exception null where the JVM's own exception for a bad index or divisor is thrown
 */
public record Site(Kind kind, StackTraceElement frame, @Nullable Recipe exception) {
  /** How the place faults. */
  public enum Kind {
    INDEX,
    DIVIDE,
    THROW,
    MAKE
  }
}
