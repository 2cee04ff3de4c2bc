package dev.kilncl.runtime.internal.element;

import java.nio.ByteBuffer;

/** A type whose elements are primitives in Java too. */
public sealed interface Primitives extends ValueType permits ElementType, Rows {
  /**
   * Like {@link #unpack}, but leaves alone the elements that have the same bits in an earlier
   * buffer.
   */
  void unpackChanges(ByteBuffer source, ByteBuffer before, Object array, int from, int count);
}
