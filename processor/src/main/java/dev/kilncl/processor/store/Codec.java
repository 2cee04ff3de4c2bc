package dev.kilncl.processor.store;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns IR into words and back. A record is its class's simple name and then its components, an
 * enum constant its class's and its own name, a list its size and then its items.
 *
 * <p>So the names and components of the IR's records are the stored format. Changing one takes a
 * new format version, and a reader for the old.
 */
final class Codec {
  private static final String NULL = "null";

  private Codec() {}

  /** Encodes a value, leaving out the parts for which {@code omitted} holds. */
  static String encode(Object value, Predicate<Object> omitted) {
    StringJoiner words = new StringJoiner(" ");
    encode(value, omitted, words);
    return words.toString();
  }

  private static void encode(
      @Nullable Object value, Predicate<Object> omitted, StringJoiner words) {
    if (value == null) {
      words.add(NULL);
    } else if (value instanceof String text) {
      words.add("'" + Words.escape(text));
    } else if (value instanceof List<?> list) {
      List<?> kept = list.stream().filter(omitted.negate()).toList();
      words.add(Integer.toString(kept.size()));
      kept.forEach(item -> encode(item, omitted, words));
    } else if (value instanceof Enum<?> constant) {
      words.add(constant.getDeclaringClass().getSimpleName()).add(constant.name());
    } else if (value instanceof Record) {
      words.add(value.getClass().getSimpleName());
      if (!omitted.test(value)) {
        for (RecordComponent component : value.getClass().getRecordComponents()) {
          encode(reflectively(() -> component.getAccessor().invoke(value)), omitted, words);
        }
      }
    } else {
      words.add(value.toString());
    }
  }

  /** Decodes all of a text, or throws an unchecked exception. */
  static <T> T decode(String text, Class<T> type) {
    Iterator<String> words = List.of(text.split(" ", -1)).iterator();
    T value = type.cast(requireNonNull(decode(words, type)));
    if (words.hasNext()) {
      throw new IllegalArgumentException("words are left over");
    }
    return value;
  }

  private static @Nullable Object decode(Iterator<String> words, java.lang.reflect.Type type) {
    String word = words.next();
    if (word.equals(NULL)) {
      return null;
    } else if (type instanceof ParameterizedType list) {
      List<Object> items = new ArrayList<>();
      for (int left = Integer.parseInt(word); left > 0; left--) {
        items.add(requireNonNull(decode(words, list.getActualTypeArguments()[0])));
      }
      return List.copyOf(items);
    } else if (type.equals(String.class)) {
      return Words.unescape(word.substring(1));
    } else if (type.equals(boolean.class)) {
      return Boolean.valueOf(word);
    } else if (type.equals(long.class)) {
      return Long.valueOf(word);
    } else if (type.equals(int.class) || type.equals(Integer.class)) {
      return Integer.valueOf(word);
    }
    Class<?> named =
        implementations((Class<?>) type)
            .filter(c -> c.getSimpleName().equals(word))
            .findAny()
            .orElseThrow();
    if (named.isEnum()) {
      String name = words.next();
      return Stream.of(named.getEnumConstants())
          .filter(constant -> ((Enum<?>) constant).name().equals(name))
          .findAny()
          .orElseThrow();
    }
    RecordComponent[] components = named.getRecordComponents();
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = decode(words, components[i].getGenericType());
    }
    Class<?>[] types = Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
    return reflectively(() -> named.getConstructor(types).newInstance(values));
  }

  private static Stream<Class<?>> implementations(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(Codec::implementations)
        : Stream.of(type);
  }

  private interface Reflection {
    @Nullable Object get() throws ReflectiveOperationException;
  }

  private static @Nullable Object reflectively(Reflection reflection) {
    try {
      return reflection.get();
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
