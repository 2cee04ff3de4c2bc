package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.internal.element.ValueType;

/**
 * A kernel's parameter. Only an array is ever read, written or tracked.
 *
 * @param type for an array, the type of its innermost elements
 * @param dimensions from 1 to 3 for an array, else 0
 * @param tracked whether the kernel can report which elements it has written
 * @param own whether the kernel has one index, and touches only the element at that index
 */
public record Parameter(
    Kind kind,
    ValueType type,
    int dimensions,
    String name,
    boolean read,
    boolean written,
    boolean tracked,
    boolean own) {
  /** What a launcher passes for the parameter. */
  public enum Kind {
    INDEX,
    GRID,
    SCALAR,
    ARRAY,
    /** It holds arrays, and hidden parameters have those of its columns that the kernel uses. */
    VALUE
  }

  Parameter(Kind kind, ValueType type, String name) {
    this(kind, type, 0, name, false, false, false, false);
  }

  /**
   * Returns whether a Java array is of this array parameter's type. One that is only read may be of
   * a subtype.
   */
  public boolean accepts(Object array) {
    return written ? array.getClass() == javaType() : javaType().isInstance(array);
  }

  /** Returns the class of a scalar's or an array's Java argument. */
  public Class<?> javaType() {
    Class<?> whole = type.javaType();
    for (int i = 0; i < dimensions; i++) {
      whole = whole.arrayType();
    }
    return whole;
  }
}
