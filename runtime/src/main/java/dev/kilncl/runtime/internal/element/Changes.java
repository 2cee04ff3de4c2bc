package dev.kilncl.runtime.internal.element;

import java.nio.ByteBuffer;

/** Stores into a Java array just the elements whose bits differ between two packed buffers. */
final class Changes {
  private Changes() {}

  static void unpack(
      ElementType type, ByteBuffer now, ByteBuffer before, Object array, int from, int count) {
    switch (type) {
      case BOOLEAN -> unpack(now, before, (boolean[]) array, from, count);
      case BYTE -> unpack(now, before, (byte[]) array, from, count);
      case SHORT -> unpack(now, before, (short[]) array, from, count);
      case CHAR -> unpack(now, before, (char[]) array, from, count);
      case INT -> unpack(now, before, (int[]) array, from, count);
      case LONG -> unpack(now, before, (long[]) array, from, count);
      case FLOAT -> unpack(now, before, (float[]) array, from, count);
      case DOUBLE -> unpack(now, before, (double[]) array, from, count);
    }
  }

  private static void unpack(
      ByteBuffer now, ByteBuffer before, boolean[] array, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (now.get(i) != before.get(i)) {
        array[from + i] = now.get(i) != 0;
      }
    }
  }

  private static void unpack(ByteBuffer now, ByteBuffer before, byte[] array, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (now.get(i) != before.get(i)) {
        array[from + i] = now.get(i);
      }
    }
  }

  private static void unpack(
      ByteBuffer now, ByteBuffer before, short[] array, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (now.getShort(i * Short.BYTES) != before.getShort(i * Short.BYTES)) {
        array[from + i] = now.getShort(i * Short.BYTES);
      }
    }
  }

  private static void unpack(ByteBuffer now, ByteBuffer before, char[] array, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (now.getChar(i * Character.BYTES) != before.getChar(i * Character.BYTES)) {
        array[from + i] = now.getChar(i * Character.BYTES);
      }
    }
  }

  private static void unpack(ByteBuffer now, ByteBuffer before, int[] array, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (now.getInt(i * Integer.BYTES) != before.getInt(i * Integer.BYTES)) {
        array[from + i] = now.getInt(i * Integer.BYTES);
      }
    }
  }

  private static void unpack(ByteBuffer now, ByteBuffer before, long[] array, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (now.getLong(i * Long.BYTES) != before.getLong(i * Long.BYTES)) {
        array[from + i] = now.getLong(i * Long.BYTES);
      }
    }
  }

  private static void unpack(
      ByteBuffer now, ByteBuffer before, float[] array, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (now.getInt(i * Float.BYTES) != before.getInt(i * Float.BYTES)) {
        array[from + i] = now.getFloat(i * Float.BYTES);
      }
    }
  }

  private static void unpack(
      ByteBuffer now, ByteBuffer before, double[] array, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (now.getLong(i * Double.BYTES) != before.getLong(i * Double.BYTES)) {
        array[from + i] = now.getDouble(i * Double.BYTES);
      }
    }
  }
}
