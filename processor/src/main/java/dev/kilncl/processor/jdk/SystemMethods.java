package dev.kilncl.processor.jdk;

/** For {@link System}. */
final class SystemMethods {
  private SystemMethods() {}

  static void arraycopy(Object source, int from, Object target, int to, int length) {
    Object[] in = Generic.elements(source);
    Object[] out = Generic.elements(target);
    int available = in.length;
    int room = out.length;
    if (from < 0) {
      throw outside("source", from, in, available);
    } else if (to < 0) {
      throw outside("destination", to, out, room);
    } else if (length < 0) {
      throw new ArrayIndexOutOfBoundsException("arraycopy: length " + length + " is negative");
    } else if (length > available - from) {
      throw outside("last source", (long) from + length, in, available);
    } else if (length > room - to) {
      throw outside("last destination", (long) to + length, out, room);
    }
    // The order matters only within one array.
    if (to <= from) {
      for (int i = 0; i < length; i++) {
        out[to + i] = in[from + i];
      }
    } else {
      for (int i = length - 1; i >= 0; i--) {
        out[to + i] = in[from + i];
      }
    }
  }

  private static RuntimeException outside(String which, long index, Object array, int length) {
    return new ArrayIndexOutOfBoundsException(
        "arraycopy: "
            + which
            + " index "
            + index
            + " out of bounds for "
            + Generic.elementName(array)
            + "["
            + length
            + "]");
  }
}
