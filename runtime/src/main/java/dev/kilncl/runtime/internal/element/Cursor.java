package dev.kilncl.runtime.internal.element;

import java.nio.ByteBuffer;

/**
 * The place of one record in a buffer. Method handles bind each leaf's offset and size, so the JIT
 * compiler folds the switches away.
 */
final class Cursor {
  private final ByteBuffer buffer;
  int base;

  Cursor(ByteBuffer buffer) {
    this.buffer = buffer;
  }

  long get(int offset, int bytes) {
    return switch (bytes) {
      case Byte.BYTES -> buffer.get(base + offset);
      case Short.BYTES -> buffer.getShort(base + offset);
      case Integer.BYTES -> buffer.getInt(base + offset);
      default -> buffer.getLong(base + offset);
    };
  }

  void put(int offset, int bytes, long bits) {
    switch (bytes) {
      case Byte.BYTES -> buffer.put(base + offset, (byte) bits);
      case Short.BYTES -> buffer.putShort(base + offset, (short) bits);
      case Integer.BYTES -> buffer.putInt(base + offset, (int) bits);
      default -> buffer.putLong(base + offset, bits);
    }
  }

  /** Returns whether a leaf has the given bits. Any NaN equals any NaN. */
  boolean holds(int offset, int bytes, boolean floating, long bits) {
    long stored = get(offset, bytes);
    return (stored ^ bits) << (Long.SIZE - Byte.SIZE * bytes) == 0
        || (floating && isNaN(stored, bytes) && isNaN(bits, bytes));
  }

  private static boolean isNaN(long bits, int bytes) {
    return bytes == Float.BYTES
        ? Float.isNaN(Float.intBitsToFloat((int) bits))
        : Double.isNaN(Double.longBitsToDouble(bits));
  }
}
