package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.internal.element.ElementType;

/** A kernel's parameter. Only an array is ever read or written. */
public record Parameter(Kind kind, ElementType type, String name, boolean read, boolean written) {
  /** What a launcher passes for the parameter. */
  public enum Kind {
    INDEX,
    SCALAR,
    ARRAY
  }
}
