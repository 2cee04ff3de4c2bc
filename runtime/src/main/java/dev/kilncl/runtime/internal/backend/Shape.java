package dev.kilncl.runtime.internal.backend;

import org.jspecify.annotations.Nullable;

/**
 * All that the plan of a launch depends on: its extents, the lengths of its arrays, where they are
 * and how they overlap, and whatever else the kernel's terms ask about.
 */
public final class Shape {
  private final long[] numbers;

  /** What {@link Call#aliases} gave. */
  public final long[] aliases;

  private final int hash;

  Shape(long[] numbers, long[] aliases) {
    this.numbers = numbers;
    this.aliases = aliases;
    long sum = aliases.length;
    for (long number : numbers) {
      sum = (sum + number) * 0x9E37_79B9_7F4A_7C15L;
    }
    for (long number : aliases) {
      sum = (sum + number) * 0x9E37_79B9_7F4A_7C15L;
    }
    hash = (int) (sum >>> Integer.SIZE);
  }

  /** Has loops of its own, since those of {@code Arrays} are slow until they are compiled. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape
        && areSame(numbers, shape.numbers)
        && (aliases == shape.aliases || areSame(aliases, shape.aliases));
  }

  private static boolean areSame(long[] a, long[] b) {
    boolean isSame = a.length == b.length;
    for (int i = 0; isSame && i < a.length; i++) {
      isSame = a[i] == b[i];
    }
    return isSame;
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
