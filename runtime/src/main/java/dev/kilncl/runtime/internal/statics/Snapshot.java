package dev.kilncl.runtime.internal.statics;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Copies objects into one array of words, as {@code docs/formats.md} describes. */
public final class Snapshot {
  private static final int MAX_WORDS = 1 << 28;

  private record Pending(Object object, Class<?> declared, int place) {}

  private final Columns columns;
  private final String kernelName;
  private final IdentityHashMap<Object, Integer> places = new IdentityHashMap<>();

  /** An array whose declared elements are an enum's constants holds their numbers. */
  private final IdentityHashMap<Object, Integer> enumArrays = new IdentityHashMap<>();

  private final Deque<Pending> pending = new ArrayDeque<>();
  private int[] words = new int[64];

  /** The first word is what null refers to. */
  private int size = 1;

  Snapshot(Columns columns, String kernelName) {
    this.columns = columns;
    this.kernelName = kernelName;
  }

  static int words(Class<?> type) {
    return type == long.class || type == double.class ? 2 : 1;
  }

  /** Returns the word for a reference of a declared type. */
  @SuppressWarnings("EnumOrdinal") // A device knows a constant by it.
  int reference(@Nullable Object object, Class<?> declared) {
    if (object == null) {
      return 0;
    } else if (declared.isEnum()) {
      return ((Enum<?>) object).ordinal() + 1;
    }
    Class<?> innermost = declared;
    while (innermost.isArray()) {
      innermost = innermost.getComponentType();
    }
    IdentityHashMap<Object, Integer> known = innermost.isEnum() ? enumArrays : places;
    Integer place = known.get(object);
    if (place == null) {
      Class<?> type = object.getClass();
      place =
          reserve(
              type.isArray()
                  ? 1 + (long) Array.getLength(object) * words(type.getComponentType())
                  : columns.shape(type).words());
      known.put(object, place);
      pending.add(new Pending(object, declared, place));
    }
    return place;
  }

  boolean holds(Object object) {
    return places.containsKey(object) || enumArrays.containsKey(object);
  }

  /** Copies all that the references so far lead to. */
  int[] finish() throws Throwable {
    for (Pending next = pending.poll(); next != null; next = pending.poll()) {
      if (next.object().getClass().isArray()) {
        copyArray(next);
        continue;
      }
      for (Columns.Cell cell : columns.shape(next.object().getClass()).cells()) {
        MethodHandle getter = cell.getter();
        put(
            next.place() + cell.word(),
            getter == null ? (Object) true : (Object) getter.invokeExact(next.object()),
            cell.type());
      }
    }
    return Arrays.copyOf(words, size);
  }

  private int reserve(long count) {
    if (size + count > MAX_WORDS) {
      throw new KilnException(
          "The static fields that "
              + kernelName
              + " reads lead to over 1 GiB. Pass large arrays as arguments.");
    }
    int place = size;
    size += (int) count;
    if (size > words.length) {
      words = Arrays.copyOf(words, Math.max(size, 2 * words.length));
    }
    return place;
  }

  private void copyArray(Pending next) {
    Object array = next.object();
    int length = Array.getLength(array);
    int first = next.place() + 1;
    words[next.place()] = length;
    if (array instanceof int[] ints) {
      System.arraycopy(ints, 0, words, first, length);
    } else if (array instanceof float[] floats) {
      for (int i = 0; i < length; i++) {
        words[first + i] = Float.floatToRawIntBits(floats[i]);
      }
    } else if (array instanceof double[] doubles) {
      for (int i = 0; i < length; i++) {
        putLong(first + 2 * i, Double.doubleToRawLongBits(doubles[i]));
      }
    } else {
      Class<?> actual = array.getClass().getComponentType();
      Class<?> element =
          actual.isPrimitive()
              ? actual
              : next.declared().isArray() ? next.declared().getComponentType() : Object.class;
      for (int i = 0; i < length; i++) {
        put(first + i * words(element), Array.get(array, i), element);
      }
    }
  }

  private void put(int at, @Nullable Object value, Class<?> declared) {
    if (!declared.isPrimitive()) {
      // First, since it may replace the array.
      int word = reference(value, declared);
      words[at] = word;
    } else if (value instanceof Double wide) {
      putLong(at, Double.doubleToRawLongBits(wide));
    } else if (value instanceof Long wide) {
      putLong(at, wide);
    } else if (value instanceof Float single) {
      words[at] = Float.floatToRawIntBits(single);
    } else if (value instanceof Boolean truth) {
      words[at] = truth ? 1 : 0;
    } else {
      words[at] =
          value instanceof Character unit ? unit : ((Number) requireNonNull(value)).intValue();
    }
  }

  private void putLong(int at, long bits) {
    words[at] = (int) bits;
    words[at + 1] = (int) (bits >> Integer.SIZE);
  }
}
