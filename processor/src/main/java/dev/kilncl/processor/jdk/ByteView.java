package dev.kilncl.processor.jdk;

import java.nio.ByteOrder;

/** For a {@link java.lang.invoke.VarHandle} that sees wider numbers in an array of bytes. */
record ByteView(boolean isLittle) {
  static ByteView byteArrayViewVarHandle(Class<?> unusedType, ByteOrder order) {
    return new ByteView(order != ByteOrder.BIG_ENDIAN);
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
    for (int k = 0; k < Generic.bytes(zero); k++) {
      bits |= Byte.toUnsignedLong(array[index + k]) << shift(k, isLittle, zero);
    }
    return Generic.fromBits(zero, bits);
  }

  static void write(byte[] array, int index, boolean isLittle, Object value, Object zero) {
    for (int k = 0; k < Generic.bytes(zero); k++) {
      array[index + k] = (byte) (Generic.toBits(value) >> shift(k, isLittle, zero));
    }
  }

  private static int shift(int k, boolean isLittle, Object zero) {
    return Byte.SIZE * (isLittle ? k : Generic.bytes(zero) - 1 - k);
  }
}
