package dev.kilncl.runtime.internal.element;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * A primitive type.
 *
 * <p>A single value travels as its <em>bits</em> in a {@code long}: an integer widened as in Java,
 * a boolean as 0 or 1, a floating value in its raw IEEE 754 form.
 */
public enum ElementType implements Primitives {
  BOOLEAN(boolean.class, Boolean.class, 1),
  BYTE(byte.class, Byte.class, 1),
  SHORT(short.class, Short.class, 2),
  CHAR(char.class, Character.class, 2),
  INT(int.class, Integer.class, 4),
  LONG(long.class, Long.class, 8),
  FLOAT(float.class, Float.class, 4),
  DOUBLE(double.class, Double.class, 8);

  private final Class<?> javaType;
  private final Class<?> boxType;
  private final int bytes;

  ElementType(Class<?> javaType, Class<?> boxType, int bytes) {
    this.boxType = boxType;
    this.javaType = javaType;
    this.bytes = bytes;
  }

  @Override
  public Class<?> javaType() {
    return javaType;
  }

  @Override
  public List<ElementType> leaves() {
    return List.of(this);
  }

  @Override
  public int bytes() {
    return bytes;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  @Override
  public void pack(Object array, int from, int count, ByteBuffer target) {
    switch (this) {
      case BOOLEAN -> {
        boolean[] values = (boolean[]) array;
        for (int i = 0; i < count; i++) {
          target.put(i, values[from + i] ? (byte) 1 : (byte) 0);
        }
      }
      case BYTE -> target.put(0, (byte[]) array, from, count);
      case SHORT -> target.asShortBuffer().put((short[]) array, from, count);
      case CHAR -> target.asCharBuffer().put((char[]) array, from, count);
      case INT -> target.asIntBuffer().put((int[]) array, from, count);
      case LONG -> target.asLongBuffer().put((long[]) array, from, count);
      case FLOAT -> target.asFloatBuffer().put((float[]) array, from, count);
      case DOUBLE -> target.asDoubleBuffer().put((double[]) array, from, count);
    }
  }

  @Override
  public void unpack(ByteBuffer source, Object array, int from, int count) {
    switch (this) {
      case BOOLEAN -> {
        boolean[] values = (boolean[]) array;
        for (int i = 0; i < count; i++) {
          values[from + i] = source.get(i) != 0;
        }
      }
      case BYTE -> source.get(0, (byte[]) array, from, count);
      case SHORT -> source.asShortBuffer().get((short[]) array, from, count);
      case CHAR -> source.asCharBuffer().get((char[]) array, from, count);
      case INT -> source.asIntBuffer().get((int[]) array, from, count);
      case LONG -> source.asLongBuffer().get((long[]) array, from, count);
      case FLOAT -> source.asFloatBuffer().get((float[]) array, from, count);
      case DOUBLE -> source.asDoubleBuffer().get((double[]) array, from, count);
    }
  }

  @Override
  public void unpackChanges(
      ByteBuffer source, ByteBuffer before, Object array, int from, int count) {
    Changes.unpack(this, source, before, array, from, count);
  }

  /** Returns the bits of one element of a packed buffer. */
  public long bitsAt(ByteBuffer source, int index) {
    return switch (this) {
      case BOOLEAN -> source.get(index) != 0 ? 1 : 0;
      case BYTE -> source.get(index);
      case SHORT -> source.getShort(index * bytes);
      case CHAR -> source.getChar(index * bytes);
      case INT, FLOAT -> source.getInt(index * bytes);
      case LONG, DOUBLE -> source.getLong(index * bytes);
    };
  }

  /** Returns the bits of one element of a Java array. */
  public long bitsIn(Object array, int index) {
    return switch (this) {
      case BOOLEAN -> ((boolean[]) array)[index] ? 1 : 0;
      case BYTE -> ((byte[]) array)[index];
      case SHORT -> ((short[]) array)[index];
      case CHAR -> ((char[]) array)[index];
      case INT -> ((int[]) array)[index];
      case LONG -> ((long[]) array)[index];
      case FLOAT -> Float.floatToRawIntBits(((float[]) array)[index]);
      case DOUBLE -> Double.doubleToRawLongBits(((double[]) array)[index]);
    };
  }

  public void setBitsIn(Object array, int index, long bits) {
    switch (this) {
      case BOOLEAN -> ((boolean[]) array)[index] = (bits & 1) != 0;
      case BYTE -> ((byte[]) array)[index] = (byte) bits;
      case SHORT -> ((short[]) array)[index] = (short) bits;
      case CHAR -> ((char[]) array)[index] = (char) bits;
      case INT -> ((int[]) array)[index] = (int) bits;
      case LONG -> ((long[]) array)[index] = bits;
      case FLOAT -> ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
      case DOUBLE -> ((double[]) array)[index] = Double.longBitsToDouble(bits);
    }
  }

  public boolean isBoxOf(Object value) {
    return value.getClass() == boxType;
  }

  public long bitsOf(Object boxed) {
    return switch (this) {
      case BOOLEAN -> (Boolean) boxed ? 1 : 0;
      case CHAR -> (Character) boxed;
      case BYTE, SHORT, INT, LONG -> ((Number) boxed).longValue();
      case FLOAT -> Float.floatToRawIntBits((Float) boxed);
      case DOUBLE -> Double.doubleToRawLongBits((Double) boxed);
    };
  }

  /** Boxes a value in this type's own wrapper. Integers are narrowed as by a cast. */
  public Object box(long bits) {
    return switch (this) {
      case BOOLEAN -> Boolean.valueOf(bits != 0);
      case BYTE -> Byte.valueOf((byte) bits);
      case SHORT -> Short.valueOf((short) bits);
      case CHAR -> Character.valueOf((char) bits);
      case INT -> Integer.valueOf((int) bits);
      case LONG -> Long.valueOf(bits);
      case FLOAT -> Float.valueOf(Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
    };
  }
}
