package dev.kilncl.runtime;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How many work-items, or groups, a launch of a group kernel has in each of up to three dimensions.
 * A size of 0 launches nothing, and a negative one is an {@link IllegalArgumentException}.
 */
public final class Grid {
  private final int[] sizes;
  private final boolean countsGroups;

  private Grid(boolean countsGroups, int... sizes) {
    for (int d = 0; d < sizes.length; d++) {
      if (sizes[d] < 0) {
        throw new IllegalArgumentException("xyz".charAt(d) + " is negative: " + sizes[d]);
      }
    }
    this.sizes = sizes;
    this.countsGroups = countsGroups;
  }

  /** Returns a grid of at least so many work-items: it is rounded up to whole groups. */
  public static Grid items(int x) {
    return items(x, 1, 1);
  }

  /** As {@link #items(int)}, in two dimensions. */
  public static Grid items(int x, int y) {
    return items(x, y, 1);
  }

  /** As {@link #items(int)}, in three dimensions. */
  public static Grid items(int x, int y, int z) {
    return new Grid(false, x, y, z);
  }

  /** Returns a grid of so many groups. */
  public static Grid groups(int x) {
    return groups(x, 1, 1);
  }

  /** As {@link #groups(int)}, in two dimensions. */
  public static Grid groups(int x, int y) {
    return groups(x, y, 1);
  }

  /** As {@link #groups(int)}, in three dimensions. */
  public static Grid groups(int x, int y, int z) {
    return new Grid(true, x, y, z);
  }

  /** Returns how many groups of a positive size this grid has along dimension 0, 1 or 2. */
  public int groupCount(int dimension, int groupSize) {
    int size = sizes[Objects.checkIndex(dimension, sizes.length)];
    if (groupSize < 1) {
      throw new IllegalArgumentException("groupSize is not positive: " + groupSize);
    }
    return countsGroups || size == 0 ? size : (size - 1) / groupSize + 1;
  }

  @Override
  @SuppressWarnings("exports") // Users need no JSpecify to compile against this.
  public boolean equals(@Nullable Object other) {
    return other instanceof Grid grid
        && countsGroups == grid.countsGroups
        && Arrays.equals(sizes, grid.sizes);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(sizes) + Boolean.hashCode(countsGroups);
  }

  @Override
  public String toString() {
    return (countsGroups ? "Grid.groups(" : "Grid.items(")
        + sizes[0]
        + ", "
        + sizes[1]
        + ", "
        + sizes[2]
        + ")";
  }
}
