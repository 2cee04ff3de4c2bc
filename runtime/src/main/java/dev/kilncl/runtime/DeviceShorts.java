package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;
import java.nio.ShortBuffer;

/** An array of {@code short} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceShorts extends DeviceArray {
  DeviceShorts(Home home, Span span) {
    super(home, span);
  }

  /** Returns a copy of the elements. */
  public short[] download() {
    short[] values = new short[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(short[] into) {
    readAll(into);
  }

  /** Copies {@code count} elements from {@code start} on into an array, from {@code offset} on. */
  public void download(int start, short[] into, int offset, int count) {
    readRange(start, into, offset, count);
  }

  /** Copies the elements into a buffer, from its position on. */
  public void download(ShortBuffer into) {
    readBuffer(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(short[] from) {
    writeAll(from);
  }

  /** Replaces {@code count} elements from {@code start} on with an array's from {@code offset}. */
  public void upload(int start, short[] from, int offset, int count) {
    writeRange(start, from, offset, count);
  }

  /** Replaces the elements with a buffer's, from its position on. */
  public void upload(ShortBuffer from) {
    writeBuffer(from);
  }

  /** Sets every element to a value. */
  public void fill(short value) {
    fillAll(new short[] {value});
  }

  /** Copies the elements of an array of the same context and length, which may overlap this one. */
  public void copyFrom(DeviceShorts source) {
    copyAll(source);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public short get(int index) {
    short[] value = new short[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, short value) {
    writeOne(index, new short[] {value});
  }

  @Override
  public DeviceShorts slice(int from, int to) {
    return new DeviceShorts(home, share(from, to));
  }

  @Override
  public DeviceShorts retain() {
    return new DeviceShorts(home.unscoped(), share(0, length()));
  }

  /** Returns a new handle that sees the same elements as rows, as {@link DeviceValue} describes. */
  public DeviceValue<short[][]> reshape(int rows, int columns) {
    return view(rows, columns);
  }

  /** Like {@link #reshape(int, int)}, for three axes. */
  public DeviceValue<short[][][]> reshape(int planes, int rows, int columns) {
    return view(planes, rows, columns);
  }
}
