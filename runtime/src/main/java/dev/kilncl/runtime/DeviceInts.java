package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;
import java.nio.IntBuffer;

/** An array of {@code int} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceInts extends DeviceArray {
  DeviceInts(Home home, Span span) {
    super(home, span);
  }

  /** Returns a copy of the elements. */
  public int[] download() {
    int[] values = new int[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(int[] into) {
    readAll(into);
  }

  /** Copies {@code count} elements from {@code start} on into an array, from {@code offset} on. */
  public void download(int start, int[] into, int offset, int count) {
    readRange(start, into, offset, count);
  }

  /** Copies the elements into a buffer, from its position on. */
  public void download(IntBuffer into) {
    readBuffer(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(int[] from) {
    writeAll(from);
  }

  /** Replaces {@code count} elements from {@code start} on with an array's from {@code offset}. */
  public void upload(int start, int[] from, int offset, int count) {
    writeRange(start, from, offset, count);
  }

  /** Replaces the elements with a buffer's, from its position on. */
  public void upload(IntBuffer from) {
    writeBuffer(from);
  }

  /** Sets every element to a value. */
  public void fill(int value) {
    fillAll(new int[] {value});
  }

  /** Copies the elements of an array of the same context and length, which may overlap this one. */
  public void copyFrom(DeviceInts source) {
    copyAll(source);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public int get(int index) {
    int[] value = new int[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, int value) {
    writeOne(index, new int[] {value});
  }

  @Override
  public DeviceInts slice(int from, int to) {
    return new DeviceInts(home, share(from, to));
  }

  @Override
  public DeviceInts retain() {
    return new DeviceInts(home.unscoped(), share(0, length()));
  }

  /** Returns a new handle that sees the same elements as rows, as {@link DeviceValue} describes. */
  public DeviceValue<int[][]> reshape(int rows, int columns) {
    return view(rows, columns);
  }

  /** Like {@link #reshape(int, int)}, for three axes. */
  public DeviceValue<int[][][]> reshape(int planes, int rows, int columns) {
    return view(planes, rows, columns);
  }
}
