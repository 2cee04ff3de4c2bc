package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;
import java.nio.ByteBuffer;

/** An array of {@code byte} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceBytes extends DeviceArray {
  DeviceBytes(Home home, Span span) {
    super(home, span);
  }

  /** Returns a copy of the elements. */
  public byte[] download() {
    byte[] values = new byte[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(byte[] into) {
    readAll(into);
  }

  /** Copies {@code count} elements from {@code start} on into an array, from {@code offset} on. */
  public void download(int start, byte[] into, int offset, int count) {
    readRange(start, into, offset, count);
  }

  /** Copies the elements into a buffer, from its position on. */
  public void download(ByteBuffer into) {
    readBuffer(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(byte[] from) {
    writeAll(from);
  }

  /** Replaces {@code count} elements from {@code start} on with an array's from {@code offset}. */
  public void upload(int start, byte[] from, int offset, int count) {
    writeRange(start, from, offset, count);
  }

  /** Replaces the elements with a buffer's, from its position on. */
  public void upload(ByteBuffer from) {
    writeBuffer(from);
  }

  /** Sets every element to a value. */
  public void fill(byte value) {
    fillAll(new byte[] {value});
  }

  /** Copies the elements of an array of the same context and length, which may overlap this one. */
  public void copyFrom(DeviceBytes source) {
    copyAll(source);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public byte get(int index) {
    byte[] value = new byte[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, byte value) {
    writeOne(index, new byte[] {value});
  }

  @Override
  public DeviceBytes slice(int from, int to) {
    return new DeviceBytes(home, share(from, to));
  }

  @Override
  public DeviceBytes retain() {
    return new DeviceBytes(home.unscoped(), share(0, length()));
  }

  /** Returns a new handle that sees the same elements as rows, as {@link DeviceValue} describes. */
  public DeviceValue<byte[][]> reshape(int rows, int columns) {
    return view(rows, columns);
  }

  /** Like {@link #reshape(int, int)}, for three axes. */
  public DeviceValue<byte[][][]> reshape(int planes, int rows, int columns) {
    return view(planes, rows, columns);
  }
}
