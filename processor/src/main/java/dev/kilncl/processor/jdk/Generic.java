package dev.kilncl.processor.jdk;

import org.jspecify.annotations.Nullable;

/** What the compiler does for each type by itself. */
final class Generic {
  private Generic() {}

  /** Takes any array for one of objects. */
  static native Object[] elements(Object array);

  /** Does not box. */
  static native Object of(int value);

  static native Object of(long value);

  static native Object of(double value);

  static native Object box(Object primitive);

  static native int toInt(Object number);

  static native long toLong(Object number);

  static native double toDouble(Object number);

  /** The first letter of its descriptor. */
  static native int kind(Object value);

  static native int bytes(Object primitive);

  static native long toBits(Object number);

  /** Gives a number of the same type as another. */
  static native Object fromBits(Object like, long bits);

  /** Whether an array is one in the device's or the group's memory, whichever it is. */
  static native boolean isInMemory(byte[] array);

  /** Reads the little-endian bits of a number of some type, from such an array. */
  static native long load(byte[] array, int index, Object like);

  static native void store(byte[] array, int index, Object like, long bits);

  // These give the type of their first operand.
  static native Object add(Object a, Object b);

  static native Object min(Object a, Object b);

  static native Object max(Object a, Object b);

  static native boolean isLess(Object a, Object b);

  // These call the one method of a function, whatever its name and its types.
  static native Object call(Object function);

  static native Object call(Object function, Object a);

  static native Object call(Object function, Object a, Object b);

  static native boolean test(Object predicate, Object a);

  static native void run(Object action, Object a);

  static native void run(Object action, Object a, Object b);

  static native boolean isPrimitive(@Nullable Object value);

  static native boolean holdsPrimitives(Object array);

  /** As the {@code compare} of two primitives' box does, but only in its sign. */
  static native int compare(Object a, Object b);

  /** As the {@code hashCode} of a primitive's box does. */
  static native int hash(Object value);

  /** Makes an array of the same class as another. */
  static native Object[] newLike(Object[] array, int length);

  /** As the JVM's messages name the elements of an array. */
  static native String elementName(Object array);
}
