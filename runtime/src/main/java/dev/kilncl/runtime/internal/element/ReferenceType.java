package dev.kilncl.runtime.internal.element;

import org.jspecify.annotations.Nullable;

/**
 * A record, an enum or a sealed type of those: an object in Java, and on a device a value that
 * cannot be null.
 */
public sealed interface ReferenceType extends ValueType permits EnumType, RecordType, SealedType {
  /** Stands in an {@code Object[]} where {@link #unpack} must not read the device's element. */
  Object SKIP = new Object();

  /**
   * Returns where a value holds a null: the empty text for the value itself, or a path such as
   * {@code .center}. Returns null if it holds none.
   */
  @Nullable String nullPath(@Nullable Object value);

  /** Returns the bits of each leaf of a value without nulls. */
  long[] leafBits(Object value);
}
