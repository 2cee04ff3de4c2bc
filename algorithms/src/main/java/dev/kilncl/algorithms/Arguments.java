package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import java.util.Locale;
import java.util.Objects;

/** Refuses wrong arguments before anything is written. */
record Arguments(DeviceContext context) {
  /** Returns an array that is open and of this context. */
  <A extends DeviceArray> A usable(String name, A array) {
    require(
        context.owns(Objects.requireNonNull(array, name)), "%s belongs to another context", name);
    if (array.isClosed()) {
      throw new IllegalStateException(name + " is closed");
    }
    return array;
  }

  void sameLength(String name, DeviceArray array, String otherName, DeviceArray other) {
    usable(name, array);
    usable(otherName, other);
    require(
        array.length() == other.length(),
        "%s has %d elements, but %s has %d",
        name,
        array.length(),
        otherName,
        other.length());
  }

  void disjoint(String name, DeviceArray array, String otherName, DeviceArray other) {
    usable(name, array);
    usable(otherName, other);
    require(!array.overlaps(other), "%s overlaps %s", name, otherName);
  }

  static void natural(String name, int value) {
    require(value >= 0, "%s is negative: %d", name, value);
  }

  void matrix(String name, DeviceArray array, int rows, int columns) {
    usable(name, array);
    require(
        array.length() == (long) rows * columns,
        "%s has %d elements, but should be a matrix of %d by %d",
        name,
        array.length(),
        rows,
        columns);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The library does without Error Prone's annotations.
  static void require(boolean condition, String format, Object... details) {
    if (!condition) {
      throw new IllegalArgumentException(String.format(Locale.ROOT, format, details));
    }
  }
}
