package dev.kilncl.processor.jdk;

import java.util.Comparator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** For {@link java.util.Arrays}. */
final class ArrayMethods {
  /** Past so many primitives, a heap beats insertion. */
  private static final int SHORT = 24;

  private static final int HASH_FACTOR = 31;

  private ArrayMethods() {}

  private static void checkRange(int length, int from, int to) {
    if (from > to) {
      throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    } else if (from < 0 || to > length) {
      throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
  }

  static Flow stream(Object[] array) {
    return elements(array, 0, array.length);
  }

  static Flow stream(Object[] array, int from, int to) {
    if (from > to) {
      throw new ArrayIndexOutOfBoundsException("origin(" + from + ") > fence(" + to + ")");
    }
    checkRange(array.length, from, to);
    return elements(array, from, to);
  }

  private static Flow elements(Object[] array, int from, int to) {
    return StreamMethods.range(Generic.of(from), Generic.of(to))
        .map((IntFunction<Object>) k -> array[k]);
  }

  static void fill(Object[] array, Object value) {
    for (int i = 0; i < array.length; i++) {
      array[i] = value;
    }
  }

  static void fill(Object[] array, int from, int to, Object value) {
    checkRange(array.length, from, to);
    for (int i = from; i < to; i++) {
      array[i] = value;
    }
  }

  static void parallelSetAll(Object[] array, Object generator) {
    for (int i = 0; i < array.length; i++) {
      array[i] = Generic.call(generator, Generic.of(i));
    }
  }

  static void parallelPrefix(Object[] array, Object operator) {
    parallelPrefix(array, 0, array.length, operator);
  }

  static void parallelPrefix(Object[] array, int from, int to, Object operator) {
    checkRange(array.length, from, to);
    if (from < to) {
      Object total = array[from];
      for (int i = from + 1; i < to; i++) {
        total = Generic.call(operator, total, array[i]);
        array[i] = total;
      }
    }
  }

  static Object[] copyOf(Object[] array, int length) {
    Object[] copy = Generic.newLike(array, length);
    for (int i = 0; i < Math.min(length, array.length); i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  static Object[] copyOfRange(Object[] array, int from, int to) {
    int length = to - from;
    if (length < 0) {
      throw new IllegalArgumentException(from + " > " + to);
    }
    Object[] copy = Generic.newLike(array, length);
    SystemMethods.arraycopy(array, from, copy, 0, Math.min(array.length - from, length));
    return copy;
  }

  static boolean equals(Object @Nullable [] a, Object @Nullable [] b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    return a.length == b.length && areSame(a, 0, b, 0, a.length);
  }

  static boolean equals(Object[] a, int aFrom, int aTo, Object[] b, int bFrom, int bTo) {
    checkRange(a.length, aFrom, aTo);
    checkRange(b.length, bFrom, bTo);
    return aTo - aFrom == bTo - bFrom && areSame(a, aFrom, b, bFrom, aTo - aFrom);
  }

  private static boolean areSame(Object[] a, int aFrom, Object[] b, int bFrom, int length) {
    for (int i = 0; i < length; i++) {
      if (!Helpers.same(a[aFrom + i], b[bFrom + i])) {
        return false;
      }
    }
    return true;
  }

  static int hashCode(Object @Nullable [] array) {
    if (array == null) {
      return 0;
    }
    int hash = 1;
    for (Object element : array) {
      hash = HASH_FACTOR * hash + Helpers.hash(element);
    }
    return hash;
  }

  static int binarySearch(Object[] array, Object key) {
    return search(array, 0, array.length, key, null);
  }

  static int binarySearch(Object[] array, Object key, @Nullable Comparator<Object> order) {
    return search(array, 0, array.length, key, order);
  }

  static int binarySearch(Object[] array, int from, int to, Object key) {
    return binarySearch(array, from, to, key, null);
  }

  static int binarySearch(
      Object[] array, int from, int to, Object key, @Nullable Comparator<Object> order) {
    checkRange(array.length, from, to);
    return search(array, from, to, key, order);
  }

  /** Among equal elements it finds the one that the JDK does, since it halves the range alike. */
  private static int search(
      Object[] array, int from, int to, Object key, @Nullable Comparator<Object> order) {
    int first = from;
    int end = to;
    while (first < end) {
      int middle = (first + end - 1) >>> 1;
      int side = compare(array[middle], key, order);
      if (side == 0) {
        return middle;
      }
      first = side < 0 ? middle + 1 : first;
      end = side < 0 ? end : middle;
    }
    return ~first;
  }

  private static int compare(Object a, Object b, @Nullable Comparator<Object> order) {
    return order == null ? Helpers.order(a, b) : order.compare(a, b);
  }

  static void sort(Object[] array) {
    sortRange(array, 0, array.length, null);
  }

  static void sort(Object[] array, @Nullable Comparator<Object> order) {
    sortRange(array, 0, array.length, order);
  }

  static void sort(Object[] array, int from, int to) {
    sort(array, from, to, null);
  }

  static void sort(Object[] array, int from, int to, @Nullable Comparator<Object> order) {
    checkRange(array.length, from, to);
    sortRange(array, from, to, order);
  }

  /** Equal objects must keep their order, which insertion does without further memory. */
  private static void sortRange(
      Object[] array, int from, int to, @Nullable Comparator<Object> order) {
    if (Generic.holdsPrimitives(array) && to - from > SHORT) {
      sortByHeap(array, from, to - from);
      return;
    }
    for (int next = from + 1; next < to; next++) {
      Object value = array[next];
      int place = next;
      for (; place > from && compare(value, array[place - 1], order) < 0; place--) {
        array[place] = array[place - 1];
      }
      array[place] = value;
    }
  }

  private static void sortByHeap(Object[] array, int from, int length) {
    int unheaped = length / 2;
    int size = length;
    while (size > 1) {
      int hole = unheaped > 0 ? unheaped - 1 : 0;
      Object value = array[from + (unheaped > 0 ? hole : size - 1)];
      if (unheaped > 0) {
        unheaped--;
      } else {
        array[from + --size] = array[from];
      }
      while (hole < size / 2) {
        int child = 2 * hole + 1;
        child +=
            child + 1 < size && Helpers.order(array[from + child], array[from + child + 1]) < 0
                ? 1
                : 0;
        if (Helpers.order(array[from + child], value) <= 0) {
          break;
        }
        array[from + hole] = array[from + child];
        hole = child;
      }
      array[from + hole] = value;
    }
  }
}
