package dev.kilncl.runtime.internal.element;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.List;

/** A Java type whose values cross to a device, and their layout there. */
public sealed interface ValueType permits Primitives, ReferenceType {
  Class<?> javaType();

  /** Returns the size of one element on a device. */
  int bytes();

  default int alignment() {
    return bytes();
  }

  /** Returns the primitives that make up a value on a device, depth first. */
  List<ElementType> leaves();

  /** Copies elements of a Java array to the start of a buffer, whose position is and stays 0. */
  void pack(Object array, int from, int count, ByteBuffer target);

  /** The reverse of {@link #pack}. */
  void unpack(ByteBuffer source, Object array, int from, int count);

  default String javaName() {
    return javaType().getSimpleName();
  }

  default Object newArray(int length) {
    return Array.newInstance(javaType(), length);
  }
}
