package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceArray;
import java.util.Locale;
import java.util.Objects;

/** Refuses wrong arguments before anything is written. */
final class Arguments {
  private Arguments() {}

  static void sameLength(String name, DeviceArray array, String otherName, DeviceArray other) {
    Objects.requireNonNull(array, name);
    Objects.requireNonNull(other, otherName);
    require(
        array.length() == other.length(),
        "%s has %d elements, but %s has %d",
        name,
        array.length(),
        otherName,
        other.length());
  }

  static void disjoint(String name, DeviceArray array, String otherName, DeviceArray other) {
    Objects.requireNonNull(array, name);
    Objects.requireNonNull(other, otherName);
    require(!array.overlaps(other), "%s overlaps %s", name, otherName);
  }

  static void natural(String name, int value) {
    require(value >= 0, "%s is negative: %d", name, value);
  }

  static void matrix(String name, DeviceArray array, int rows, int columns) {
    Objects.requireNonNull(array, name);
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
