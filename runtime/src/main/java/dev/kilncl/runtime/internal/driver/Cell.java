package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jocl.Pointer;

/**
 * Native memory for one scalar. Given a Java array instead, JOCL would hold a JNI critical region,
 * and a call that blocked would stall the garbage collector for every thread.
 */
final class Cell {
  private final ByteBuffer memory =
      ByteBuffer.allocateDirect(Long.BYTES).order(ByteOrder.nativeOrder());
  final Pointer pointer = Pointer.to(memory);

  /** Stores the low bytes of a value, and returns the pointer to them. */
  Pointer set(int bytes, long bits) {
    switch (bytes) {
      case Byte.BYTES -> memory.put(0, (byte) bits);
      case Short.BYTES -> memory.putShort(0, (short) bits);
      case Integer.BYTES -> memory.putInt(0, (int) bits);
      case Long.BYTES -> memory.putLong(0, bits);
      default -> throw new IllegalArgumentException("No scalar has " + bytes + " bytes");
    }
    return pointer;
  }

  int getInt() {
    return memory.getInt(0);
  }
}
