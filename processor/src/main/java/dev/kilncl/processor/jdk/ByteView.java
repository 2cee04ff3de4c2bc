package dev.kilncl.processor.jdk;

import java.nio.ByteOrder;

/** For a {@link java.lang.invoke.VarHandle} that sees wider numbers in an array of bytes. */
record ByteView(boolean isLittle) {
  static ByteView byteArrayViewVarHandle(Class<?> unusedType, ByteOrder order) {
    return new ByteView(order != ByteOrder.BIG_ENDIAN);
  }

  /** Kiln runs only where the host and the device are little-endian. */
  static ByteOrder nativeOrder() {
    return ByteOrder.LITTLE_ENDIAN;
  }

  Object getOf(byte[] array, int index, Object zero) {
    return read(array, checked(array, index, zero), isLittle, zero);
  }

  void setOf(byte[] array, int index, Object value, Object zero) {
    write(array, checked(array, index, zero), isLittle, value, zero);
  }

  private static int checked(byte[] array, int index, Object zero) {
    int places = array.length - Generic.bytes(zero) + 1;
    if (index < 0 || index >= places) {
      throw new ArrayIndexOutOfBoundsException(
          "Index " + index + " out of bounds for length " + places);
    }
    return index;
  }

  static Object read(byte[] array, int index, boolean isLittle, Object zero) {
    long bits = 0;
    if (Generic.bytes(zero) > 1 && Generic.isInMemory(array)) {
      bits = Generic.load(array, index, zero);
    } else {
      for (int k = 0; k < Generic.bytes(zero); k++) {
        bits |= Byte.toUnsignedLong(array[index + k]) << (Byte.SIZE * k);
      }
    }
    return Generic.fromBits(zero, isLittle ? bits : reversed(bits, zero));
  }

  static void write(byte[] array, int index, boolean isLittle, Object value, Object zero) {
    long bits = isLittle ? Generic.toBits(value) : reversed(Generic.toBits(value), zero);
    if (Generic.bytes(zero) > 1 && Generic.isInMemory(array)) {
      Generic.store(array, index, zero, bits);
    } else {
      for (int k = 0; k < Generic.bytes(zero); k++) {
        array[index + k] = (byte) (bits >> (Byte.SIZE * k));
      }
    }
  }

  private static long reversed(long bits, Object zero) {
    return Generic.bytes(zero) == Long.BYTES
        ? Long.reverseBytes(bits)
        : Integer.reverseBytes((int) bits) >> (Integer.SIZE - Byte.SIZE * Generic.bytes(zero));
  }
}
