package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.ValueType;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A Java array of one to three axes, seen as its innermost rows. */
public final class HostArray {
  private final String name;
  private final ValueType type;
  private final String kernelName;
  private final Object array;

  /** Taken once, so that later changes cannot alter the shape. */
  private final Object[] rows;

  private final Nesting nesting;

  /**
   * Refuses null rows and too many elements.
   *
   * @param name for a value's column, it has empty brackets for its first axes
   */
  public HostArray(String name, ValueType type, int axes, Object array, String kernelName) {
    this.name = name;
    this.type = type;
    this.array = array;
    this.kernelName = kernelName;
    int[][] starts = new int[axes][];
    Object[] level = {array};
    for (int axis = 0; axis < axes; axis++) {
      level = axis == 0 ? level : elementsOf(level, starts[axis - 1]);
      starts[axis] = new int[level.length + 1];
      for (int i = 0; i < level.length; i++) {
        if (level[i] == null) {
          throw new NullPointerException(
              name(Nesting.of(Arrays.copyOf(starts, axis)), axis, i) + " is null" + where());
        }
        starts[axis][i + 1] = starts[axis][i] + Array.getLength(level[i]);
        if (starts[axis][i + 1] < 0) {
          throw new IllegalArgumentException(name + " has more than 2^31 - 1 elements" + where());
        }
      }
    }
    rows = level;
    nesting = Nesting.of(starts);
  }

  private static Object[] elementsOf(Object[] arrays, int[] starts) {
    Object[] all = new Object[starts[arrays.length]];
    for (int i = 0; i < arrays.length; i++) {
      System.arraycopy(arrays[i], 0, all, starts[i], starts[i + 1] - starts[i]);
    }
    return all;
  }

  /** Returns the user's own object. */
  public Object array() {
    return array;
  }

  public Nesting nesting() {
    return nesting;
  }

  /** Returns the number of innermost elements. */
  public int count() {
    return nesting.count(nesting.axes());
  }

  public boolean isNested() {
    return nesting.axes() > 1;
  }

  /** Returns the innermost rows, not to be changed. */
  public Object[] rows() {
    return rows;
  }

  /** Throws if other code has replaced a row since this was made. */
  @SuppressWarnings("ReferenceEquality")
  public void requireSameRows() {
    HostArray now = new HostArray(name, type, nesting.axes(), array, kernelName);
    if (!nesting.equals(now.nesting) || !Arrays.equals(rows, now.rows, (a, b) -> a == b ? 0 : 1)) {
      throw new IllegalStateException(
          "Host code has replaced a row of " + name + " while the program uses it" + where());
    }
  }

  /** Throws if two arrays along an axis differ in length, and names them. */
  public void requireRectangular() {
    for (int axis = 1; axis < nesting.axes() && !nesting.isRectangular(); axis++) {
      for (int i = 1; i < nesting.count(axis); i++) {
        if (nesting.length(axis, i) != nesting.length(axis, 0)) {
          throw new IllegalArgumentException(
              name(nesting, axis, i)
                  + " has length "
                  + nesting.length(axis, i)
                  + ", but "
                  + name(nesting, axis, 0)
                  + " has length "
                  + nesting.length(axis, 0)
                  + ": for this kernel a nested array must be rectangular"
                  + where());
        }
      }
    }
  }

  /** Names the first null among the elements and their components, or returns null. */
  public @Nullable String firstNull() {
    if (type instanceof ReferenceType references) {
      int at = 0;
      for (Object row : rows) {
        for (Object element : (Object[]) row) {
          String path = references.nullPath(element);
          if (path != null) {
            return name(nesting, nesting.axes(), at) + path;
          }
          at++;
        }
      }
    }
    return null;
  }

  /** Returns a range of the records or enums in a new array, row after row. */
  public Object[] flatten(int from, int to) {
    Object[] flat = new Object[to - from];
    nesting.forEachRun(
        from,
        flat.length,
        (row, column, done, count) -> System.arraycopy(rows[row], column, flat, done, count));
    return flat;
  }

  /** The reverse of {@link #flatten}, for the places that have changed and do not say to skip. */
  public void assign(int from, Object[] before, Object[] flat) {
    nesting.forEachRun(
        from,
        flat.length,
        (row, column, done, count) -> {
          for (int i = done; i < done + count; i++) {
            if (flat[i] != ReferenceType.SKIP && flat[i] != before[i]) {
              ((Object[]) rows[row])[column + i - done] = flat[i];
            }
          }
        });
  }

  /** Adds a range of the innermost elements to a request. Other arrays may have the same rows. */
  public void addTo(RangeLocks.Request request, int from, int to, boolean isExclusive) {
    if (isNested()) {
      nesting.forEachRun(
          from,
          to - from,
          (row, column, done, count) ->
              request.add(rows[row], column, column + count, isExclusive));
    } else if (from < to) {
      // Without a lambda, which would cost a first launch a millisecond or more.
      request.add(array, from, to, isExclusive);
    }
  }

  public String rowName(int row) {
    return name(nesting, nesting.axes() - 1, row);
  }

  String where() {
    return " (in " + kernelName + ")";
  }

  /** Names an array along an axis, or after the last an element, by its number. */
  private String name(Nesting known, int axis, int number) {
    String indexed = indexed(known, axis, number);
    int open = indexed.indexOf("[]");
    return open < 0 ? indexed : indexed.substring(0, open);
  }

  private String indexed(Nesting known, int axis, int number) {
    if (axis == 0) {
      return name;
    }
    int holder = known.holder(axis - 1, number);
    String outer = indexed(known, axis - 1, holder);
    String index = "[" + (number - known.start(axis - 1, holder)) + "]";
    return outer.contains("[]") ? outer.replaceFirst("\\[]", index) : outer + index;
  }
}
