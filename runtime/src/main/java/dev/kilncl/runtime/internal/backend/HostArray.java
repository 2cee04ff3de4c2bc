package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.ReferenceType;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** A rectangular Java array of one to three dimensions, seen as its innermost rows. */
public final class HostArray {
  private final Parameter parameter;
  private final String kernelName;
  private final Object array;

  /** The length at each level; 0 where there are no rows. */
  private final int[] shape;

  private final int count;

  /** Empty if there are no elements. Taken once, so that later changes cannot alter the shape. */
  private final Object[] rows;

  /** Refuses null rows, ragged rows and too many elements. */
  HostArray(Parameter parameter, Object array, String kernelName) {
    this.parameter = parameter;
    this.array = array;
    this.kernelName = kernelName;
    shape = new int[parameter.dimensions()];
    long elements = 1;
    Object first = array;
    for (int level = 0; level < shape.length && first != null; level++) {
      shape[level] = Array.getLength(first);
      first = level + 1 < shape.length && shape[level] > 0 ? ((Object[]) first)[0] : null;
    }
    for (int length : shape) {
      elements = Math.min(elements * length, Integer.MAX_VALUE + 1L);
    }
    if (elements > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          parameter.name() + " has more than 2^31 - 1 elements" + where());
    }
    count = (int) elements;
    rows = new Object[count == 0 ? 0 : count / rowLength()];
    collect(array, 0, 0);
  }

  /** Returns the user's own object. */
  public Object array() {
    return array;
  }

  /** Returns the number of innermost elements. */
  public int count() {
    return count;
  }

  public int length(int level) {
    return shape[level];
  }

  public boolean isNested() {
    return shape.length > 1;
  }

  public int rowLength() {
    return shape[shape.length - 1];
  }

  /** Returns the innermost rows, not to be changed. */
  public Object[] rows() {
    return rows;
  }

  /** Names the first null among the elements and their components, or returns null. */
  public @Nullable String firstNull() {
    if (parameter.type() instanceof ReferenceType type) {
      for (int r = 0; r < rows.length; r++) {
        Object[] row = (Object[]) rows[r];
        for (int i = 0; i < row.length; i++) {
          String path = type.nullPath(row[i]);
          if (path != null) {
            return rowName(r) + "[" + i + "]" + path;
          }
        }
      }
    }
    return null;
  }

  /** Returns a range of the records or enums in a new array, row after row. */
  public Object[] flatten(int from, int to) {
    Object[] flat = new Object[to - from];
    int at = from;
    while (at < to) {
      int column = at % rowLength();
      int step = Math.min(to - at, rowLength() - column);
      System.arraycopy(rows[at / rowLength()], column, flat, at - from, step);
      at += step;
    }
    return flat;
  }

  /** The reverse of {@link #flatten}, for the places that have changed and do not say to skip. */
  public void assign(int from, Object[] before, Object[] flat) {
    for (int i = 0; i < flat.length; i++) {
      if (flat[i] != ReferenceType.SKIP && flat[i] != before[i]) {
        ((Object[]) rows[(from + i) / rowLength()])[(from + i) % rowLength()] = flat[i];
      }
    }
  }

  /** Adds a range of the innermost elements to a request. Other arrays may have the same rows. */
  public void addTo(RangeLocks.Request request, int from, int to, boolean isExclusive) {
    int at = from;
    while (at < to) {
      int column = at % rowLength();
      int step = Math.min(to - at, rowLength() - column);
      request.add(rows[at / rowLength()], column, column + step, isExclusive);
      at += step;
    }
  }

  String rowName(int row) {
    return name(shape.length - 1, row);
  }

  String where() {
    return " (in " + kernelName + ")";
  }

  /** Checks an array of a level, which has the given place among all of that level. */
  private void collect(@Nullable Object part, int level, long place) {
    if (part == null) {
      throw new NullPointerException(name(level, place) + " is null" + where());
    }
    int length = Array.getLength(part);
    if (length != shape[level]) {
      throw new IllegalArgumentException(
          name(level, place)
              + " has length "
              + length
              + ", but "
              + name(level, 0)
              + " has length "
              + shape[level]
              + ": a nested array must be rectangular"
              + where());
    }
    if (level + 1 < shape.length) {
      Object[] parts = (Object[]) part;
      for (int i = 0; i < length; i++) {
        collect(parts[i], level + 1, place * length + i);
      }
    } else if (count > 0) {
      rows[(int) place] = part;
    }
  }

  private String name(int level, long place) {
    if (level == 0) {
      return parameter.name();
    }
    int siblings = shape[level - 1];
    return name(level - 1, place / siblings) + "[" + place % siblings + "]";
  }
}
