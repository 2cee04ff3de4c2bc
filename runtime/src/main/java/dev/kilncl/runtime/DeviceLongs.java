package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;
import java.nio.LongBuffer;

/** An array of {@code long} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceLongs extends DeviceArray {
  DeviceLongs(Home home, Span span) {
    super(home, span);
  }

  /** Returns a copy of the elements. */
  public long[] download() {
    long[] values = new long[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(long[] into) {
    readAll(into);
  }

  /** Copies {@code count} elements from {@code start} on into an array, from {@code offset} on. */
  public void download(int start, long[] into, int offset, int count) {
    readRange(start, into, offset, count);
  }

  /** Copies the elements into a buffer, from its position on. */
  public void download(LongBuffer into) {
    readBuffer(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(long[] from) {
    writeAll(from);
  }

  /** Replaces {@code count} elements from {@code start} on with an array's from {@code offset}. */
  public void upload(int start, long[] from, int offset, int count) {
    writeRange(start, from, offset, count);
  }

  /** Replaces the elements with a buffer's, from its position on. */
  public void upload(LongBuffer from) {
    writeBuffer(from);
  }

  /** Sets every element to a value. */
  public void fill(long value) {
    fillAll(new long[] {value});
  }

  /** Copies the elements of an array of the same context and length, which may overlap this one. */
  public void copyFrom(DeviceLongs source) {
    copyAll(source);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public long get(int index) {
    long[] value = new long[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, long value) {
    writeOne(index, new long[] {value});
  }

  @Override
  public DeviceLongs slice(int from, int to) {
    return new DeviceLongs(home, share(from, to));
  }

  @Override
  public DeviceLongs retain() {
    return new DeviceLongs(home.unscoped(), share(0, length()));
  }

  /** Returns a new handle that sees the same elements as rows, as {@link DeviceValue} describes. */
  public DeviceValue<long[][]> reshape(int rows, int columns) {
    return view(rows, columns);
  }

  /** Like {@link #reshape(int, int)}, for three axes. */
  public DeviceValue<long[][][]> reshape(int planes, int rows, int columns) {
    return view(planes, rows, columns);
  }
}
