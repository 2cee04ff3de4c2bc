package dev.kilncl.processor.jdk;

import org.jspecify.annotations.Nullable;

/** What the compiler calls for the things that the JVM does without a class file. */
final class Helpers {
  private Helpers() {}

  /** Compares as a record does its components. */
  static boolean same(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    return Generic.isPrimitive(a) ? Generic.compare(a, b) == 0 : a.equals(b);
  }

  static int hash(@Nullable Object value) {
    return value == null ? 0 : Generic.isPrimitive(value) ? Generic.hash(value) : value.hashCode();
  }

  @SuppressWarnings("unchecked") // The JDK casts likewise.
  static int order(Object a, Object b) {
    return Generic.isPrimitive(a) ? Generic.compare(a, b) : ((Comparable<Object>) a).compareTo(b);
  }

  /** Whether a value is a label of a switch on patterns. */
  static boolean matches(Object label, Object value) {
    return label.equals(value);
  }

  static boolean matchesNumber(Object label, Object value) {
    return value instanceof Number number
        ? Generic.compare(label, Generic.of(number.intValue())) == 0
        : value instanceof Character c && Generic.compare(label, Generic.of(c)) == 0;
  }

  static Object[] copy(Object[] array) {
    Object[] copy = Generic.newLike(array, array.length);
    for (int i = 0; i < copy.length; i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  static char charAt(char[] text, int index) {
    if (index < 0 || index >= text.length) {
      throw new StringIndexOutOfBoundsException(index);
    }
    return text[index];
  }

  static int indexOf(char[] text, int codePoint) {
    for (int i = 0; i < text.length; i++) {
      boolean isPair = i + 1 < text.length && Character.isSurrogatePair(text[i], text[i + 1]);
      if (text[i] == codePoint
          || (isPair && Character.toCodePoint(text[i], text[i + 1]) == codePoint)) {
        return i;
      }
    }
    return -1;
  }
}
