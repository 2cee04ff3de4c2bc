package dev.kilncl.processor.jdk;

import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteOrder;

/** For a {@link java.nio.ByteBuffer} that wraps an array. */
final class Bytes {
  private final byte[] array;
  private int position;
  private int limit;
  private boolean isLittle;

  private Bytes(byte[] array, int position, int limit) {
    this.array = array;
    this.position = position;
    this.limit = limit;
  }

  static Bytes wrap(byte[] array) {
    return new Bytes(array, 0, array.length);
  }

  static Bytes wrap(byte[] array, int offset, int length) {
    if (offset < 0 || length < 0 || length > array.length - offset) {
      throw new IndexOutOfBoundsException();
    }
    return new Bytes(array, offset, offset + length);
  }

  Bytes order(ByteOrder order) {
    isLittle = order != ByteOrder.BIG_ENDIAN;
    return this;
  }

  byte[] array() {
    return array;
  }

  int capacity() {
    return array.length;
  }

  int limit() {
    return limit;
  }

  int position() {
    return position;
  }

  Bytes position(int next) {
    if (next > limit || next < 0) {
      throw new IllegalArgumentException(
          next < 0
              ? "newPosition < 0: (" + next + " < 0)"
              : "newPosition > limit: (" + next + " > " + limit + ")");
    }
    position = next;
    return this;
  }

  int remaining() {
    return limit - position;
  }

  boolean hasRemaining() {
    return position < limit;
  }

  Bytes flip() {
    limit = position;
    return rewind();
  }

  Bytes rewind() {
    position = 0;
    return this;
  }

  /** Serves {@code get}, {@code getInt} and their kin, and takes the zero of their type. */
  Object getOf(Object zero) {
    if (remaining() < Generic.bytes(zero)) {
      throw new BufferUnderflowException();
    }
    return ByteView.read(array, advance(zero), isLittle, zero);
  }

  Object getOf(int index, Object zero) {
    return ByteView.read(array, checked(index, zero), isLittle, zero);
  }

  Bytes putOf(Object value, Object zero) {
    if (remaining() < Generic.bytes(zero)) {
      throw new BufferOverflowException();
    }
    ByteView.write(array, advance(zero), isLittle, value, zero);
    return this;
  }

  Bytes putOf(int index, Object value, Object zero) {
    ByteView.write(array, checked(index, zero), isLittle, value, zero);
    return this;
  }

  private int advance(Object zero) {
    position += Generic.bytes(zero);
    return position - Generic.bytes(zero);
  }

  private int checked(int index, Object zero) {
    if (index < 0 || Generic.bytes(zero) > limit - index) {
      throw new IndexOutOfBoundsException();
    }
    return index;
  }
}
