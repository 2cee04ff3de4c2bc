package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Dice;
import dev.kilncl.fuzz.generate.EdgeValues;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes and copies arguments of any type that a kernel can take. */
final class Values {
  private Values() {}

  /** Returns a value whose integers are small and not negative if it is to be {@code calm}. */
  static Object random(Class<?> type, Dice dice, boolean calm) {
    if (type.isEnum()) {
      return dice.pick(List.<Object>of((Object[]) type.getEnumConstants()));
    } else if (type.isRecord()) {
      return randomRecord(type, dice, calm);
    } else if (type == boolean.class) {
      return dice.percent(50);
    } else if (type == float.class) {
      return (float) floating(dice, calm);
    } else if (type == double.class) {
      return floating(dice, calm);
    }
    return integer(type, calm ? dice.between(0, 7) : EdgeValues.integer(dice, bits(type)));
  }

  private static double floating(Dice dice, boolean calm) {
    return calm && dice.percent(80) ? dice.bits() / 0x1p60 : EdgeValues.floating(dice);
  }

  /** Returns the size of an integral type, or 0 for any other. */
  static int bits(Class<?> type) {
    return switch (type.getName()) {
      case "byte" -> Byte.SIZE;
      case "short", "char" -> Short.SIZE;
      case "int" -> Integer.SIZE;
      case "long" -> Long.SIZE;
      default -> 0;
    };
  }

  static Object integer(Class<?> type, long value) {
    return switch (type.getName()) {
      case "byte" -> Byte.valueOf((byte) value);
      case "short" -> Short.valueOf((short) value);
      case "char" -> Character.valueOf((char) value);
      case "int" -> Integer.valueOf((int) value);
      default -> Long.valueOf(value);
    };
  }

  private static Object randomRecord(Class<?> type, Dice dice, boolean calm) {
    Constructor<?> canonical = type.getDeclaredConstructors()[0];
    canonical.setAccessible(true);
    while (true) {
      Object[] components =
          Stream.of(canonical.getParameterTypes()).map(c -> random(c, dice, calm)).toArray();
      try {
        return canonical.newInstance(components);
      } catch (InvocationTargetException refused) {
        // A compact constructor refuses one value of one component, so another try will do.
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Returns what a new local array holds. */
  static Object zero(Class<?> type) {
    if (type.isEnum()) {
      return type.getEnumConstants()[0];
    } else if (!type.isRecord()) {
      return Array.get(Array.newInstance(type, 1), 0);
    }
    Constructor<?> canonical = type.getDeclaredConstructors()[0];
    canonical.setAccessible(true);
    try {
      return canonical.newInstance(
          Stream.of(canonical.getParameterTypes()).map(Values::zero).toArray());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns a rectangular array. A longer one from the same seed starts with the same elements. */
  static Object array(Class<?> type, List<Long> lengths, long seed, boolean calm) {
    return array(type, lengths, 0, seed % 3 == 0, seed, calm);
  }

  /** The rows of a jagged array have up to two elements more. */
  private static Object array(
      Class<?> type, List<Long> lengths, int more, boolean isJagged, long seed, boolean calm) {
    Class<?> element = type.getComponentType();
    Object array = Array.newInstance(element, Math.toIntExact(lengths.get(0)) + more);
    Dice dice = new Dice(seed);
    for (int i = 0; i < Array.getLength(array); i++) {
      Array.set(
          array,
          i,
          element.isArray()
              ? array(
                  element,
                  lengths.subList(1, lengths.size()),
                  isJagged ? i % 3 : 0,
                  isJagged,
                  dice.bits(),
                  calm)
              : random(element, dice, calm));
    }
    return array;
  }

  /** Returns part of a flat array as a new array. */
  static Object range(Object array, int from, int to) {
    Object part = Array.newInstance(array.getClass().getComponentType(), to - from);
    System.arraycopy(array, from, part, 0, to - from);
    return part;
  }

  /**
   * Says where two values differ, or returns null. The {@code equals} of boxes and of records
   * compares floating values by their bits, except that all NaNs are equal.
   */
  static @Nullable String difference(
      String name, @Nullable Object expected, @Nullable Object actual) {
    if (Objects.deepEquals(expected, actual)) {
      return null;
    }
    if (expected != null && actual != null && expected.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(expected); i++) {
        String found =
            difference(name + "[" + i + "]", Array.get(expected, i), Array.get(actual, i));
        if (found != null) {
          return found;
        }
      }
    }
    return name + " is " + show(actual) + " but should be " + show(expected);
  }

  static String show(@Nullable Object value) {
    if (value == null || !value.getClass().isArray()) {
      return value instanceof Character c ? Integer.toString(c) : String.valueOf(value);
    }
    int length = Array.getLength(value);
    int shown = Math.min(length, value.getClass().getComponentType().isArray() ? 4 : 24);
    return IntStream.range(0, shown)
        .mapToObj(i -> show(Array.get(value, i)))
        .collect(
            Collectors.joining(", ", "(length " + length + ") {", shown < length ? ", ...}" : "}"));
  }
}
