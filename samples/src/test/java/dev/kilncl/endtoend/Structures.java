package dev.kilncl.endtoend;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Copies and compares arguments that hold arrays. */
final class Structures {
  private Structures() {}

  static Class<?> innermost(Class<?> type) {
    return type.isArray() ? innermost(type.getComponentType()) : type;
  }

  static boolean holdsArrays(Class<?> type) {
    return type.isArray()
        || (type.isRecord()
            && Arrays.stream(type.getRecordComponents())
                .anyMatch(part -> holdsArrays(part.getType())));
  }

  /** Whether a device holds it as a value, and not as an array. */
  static boolean isNested(Class<?> type) {
    return !type.isArray()
        || type.getComponentType().isEnum()
        || holdsArrays(type.getComponentType());
  }

  static Object copy(Object value) {
    Class<?> type = value.getClass();
    if (type.isArray()) {
      Object copy = Array.newInstance(type.getComponentType(), Array.getLength(value));
      System.arraycopy(value, 0, copy, 0, Array.getLength(value));
      if (holdsArrays(type.getComponentType())) {
        Arrays.setAll((Object[]) copy, i -> copy(Array.get(value, i)));
      }
      return copy;
    } else if (!holdsArrays(type)) {
      return value;
    }
    try {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Arrays.stream(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return canonical.newInstance(components(value, Structures::copy));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  /** Puts an array of its components in the place of each record that holds arrays. */
  static Object asArrays(Object value) {
    if (!holdsArrays(innermost(value.getClass()))) {
      return value;
    }
    return value instanceof Object[] elements
        ? Arrays.stream(elements).map(Structures::asArrays).toArray()
        : components(value, Structures::asArrays);
  }

  private static Object[] components(Object record, UnaryOperator<Object> mapping) {
    return Arrays.stream(record.getClass().getRecordComponents())
        .map(
            part -> {
              try {
                Field field = record.getClass().getDeclaredField(part.getName());
                field.setAccessible(true);
                return mapping.apply(field.get(record));
              } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
              }
            })
        .toArray();
  }
}
