package dev.kilncl.processor.jdk;

import org.jspecify.annotations.Nullable;

/** For {@link java.util.Objects}. The JDK's checks of indices go through lambdas and lists. */
final class ObjectsMethods {
  private ObjectsMethods() {}

  static boolean equals(@Nullable Object a, @Nullable Object b) {
    return Helpers.same(a, b);
  }

  static Object checkIndex(Object index, Object length) {
    long at = Generic.toLong(index);
    long end = Generic.toLong(length);
    if (at < 0 || at >= end) {
      throw new IndexOutOfBoundsException("Index " + at + " out of bounds for length " + end);
    }
    return index;
  }

  static Object checkFromToIndex(Object fromIndex, Object toIndex, Object length) {
    long from = Generic.toLong(fromIndex);
    long to = Generic.toLong(toIndex);
    long end = Generic.toLong(length);
    if (from < 0 || from > to || to > end) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + to + ") out of bounds for length " + end);
    }
    return fromIndex;
  }

  static Object checkFromIndexSize(Object fromIndex, Object size, Object length) {
    long from = Generic.toLong(fromIndex);
    long count = Generic.toLong(size);
    long end = Generic.toLong(length);
    if ((from | count | end) < 0 || count > end - from) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + from + " + " + count + ") out of bounds for length " + end);
    }
    return fromIndex;
  }
}
