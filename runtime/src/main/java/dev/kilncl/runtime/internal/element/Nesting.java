package dev.kilncl.runtime.internal.element;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How the elements of a nested array, row after row, fall into its arrays. Along each axis, arrays
 * and their elements are numbered throughout the whole.
 */
public final class Nesting {
  /** By axis, the longest. */
  private final int[] lengths;

  /** By axis, where each array starts and the last ends. Empty if it is rectangular. */
  private final int[][] starts;

  private Nesting(int[] lengths, int[][] starts) {
    this.lengths = lengths;
    this.starts = starts;
  }

  public static Nesting rectangular(int... lengths) {
    return new Nesting(lengths, new int[0][]);
  }

  /** Takes, for each axis, where each array starts and the last ends. */
  public static Nesting of(int[][] starts) {
    int[] lengths = new int[starts.length];
    boolean isRectangular = true;
    for (int axis = 0; axis < starts.length; axis++) {
      int[] own = starts[axis];
      for (int i = 1; i < own.length; i++) {
        int length = own[i] - own[i - 1];
        isRectangular &= i == 1 || length == lengths[axis];
        lengths[axis] = Math.max(lengths[axis], length);
      }
    }
    return isRectangular ? rectangular(lengths) : new Nesting(lengths, starts);
  }

  public boolean isRectangular() {
    return starts.length == 0;
  }

  public int axes() {
    return lengths.length;
  }

  /** Returns a length of the least box that holds it, or less if no array could be that box. */
  public int longest(int axis) {
    int room = Integer.MAX_VALUE;
    for (int outer = 0; outer < axis && starts.length > 0; outer++) {
      room /= Math.max(1, longest(outer));
    }
    return Math.min(lengths[axis], room);
  }

  /** Returns the number of an array's first element, or for the one after the last, their count. */
  public int start(int axis, int array) {
    return isRectangular() ? Math.multiplyExact(array, lengths[axis]) : starts[axis][array];
  }

  public int length(int axis, int array) {
    return isRectangular() ? lengths[axis] : starts[axis][array + 1] - starts[axis][array];
  }

  /** Returns how many arrays an axis has, or for the axis after the last, how many elements. */
  public int count(int axis) {
    return axis == 0 ? 1 : start(axis - 1, count(axis - 1));
  }

  /** Returns the number of the first innermost element in one of the outermost array's own. */
  public int firstOf(int index) {
    int first = index;
    for (int axis = 1; axis < axes(); axis++) {
      first = start(axis, first);
    }
    return first;
  }

  /** Returns that of one of the outermost array's own. */
  public Nesting part(int index) {
    if (isRectangular()) {
      return rectangular(Arrays.copyOfRange(lengths, 1, lengths.length));
    }
    int[][] own = new int[axes() - 1][];
    for (int axis = 1, first = index, end = index + 1; axis < axes(); axis++) {
      int[] all = starts[axis];
      own[axis - 1] = new int[end - first + 1];
      for (int i = first; i <= end; i++) {
        own[axis - 1][i - first] = all[i] - all[first];
      }
      first = all[first];
      end = all[end];
    }
    return of(own);
  }

  public int[] starts(int axis) {
    int[] all = new int[count(axis) + 1];
    Arrays.setAll(all, array -> start(axis, array));
    return all;
  }

  /** Returns the array that holds an element. */
  public int holder(int axis, int element) {
    if (isRectangular()) {
      return element / lengths[axis];
    }
    int low = 0;
    for (int high = starts[axis].length - 1; high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (starts[axis][middle] <= element) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Takes some elements of one innermost array, after so many of earlier ones. */
  public interface Run {
    void accept(int row, int column, int done, int count);
  }

  /** Goes through a range of the elements. */
  public void forEachRun(int from, int count, Run run) {
    int axis = axes() - 1;
    int done = 0;
    for (int row = count == 0 ? 0 : holder(axis, from); done < count; row++) {
      int column = from + done - start(axis, row);
      int step = Math.min(count - done, length(axis, row) - column);
      if (step > 0) {
        run.accept(row, column, done, step);
      }
      done += step;
    }
  }

  /** Returns a new nested array with a flat one's elements from some place on. */
  public Object nest(Object flat, int from) {
    Class<?> type = flat.getClass();
    for (int axis = 1; axis < axes(); axis++) {
      type = type.arrayType();
    }
    return nest(type, 0, 0, flat, from);
  }

  private Object nest(Class<?> type, int axis, int number, Object flat, int from) {
    int length = length(axis, number);
    Object array = Array.newInstance(type.getComponentType(), length);
    if (axis == axes() - 1) {
      System.arraycopy(flat, from + start(axis, number), array, 0, length);
    } else {
      Arrays.setAll(
          (Object[]) array,
          i -> nest(type.getComponentType(), axis + 1, start(axis, number) + i, flat, from));
    }
    return array;
  }

  /** The reverse of {@link #nest}. Returns the place after the last element. */
  public static int flatten(Object nested, Object flat, int to) {
    if (!nested.getClass().getComponentType().isArray()) {
      System.arraycopy(nested, 0, flat, to, Array.getLength(nested));
      return to + Array.getLength(nested);
    }
    int at = to;
    for (Object row : (Object[]) nested) {
      at = flatten(row, flat, at);
    }
    return at;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Nesting nesting
        && Arrays.equals(lengths, nesting.lengths)
        && Arrays.deepEquals(starts, nesting.starts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(lengths) + Arrays.deepHashCode(starts);
  }
}
