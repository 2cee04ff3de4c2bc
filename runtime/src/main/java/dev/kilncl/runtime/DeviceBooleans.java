package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;

/** An array of {@code boolean} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceBooleans extends DeviceArray {
  DeviceBooleans(Home home, Span span) {
    super(home, span);
  }

  /** Returns a copy of the elements. */
  public boolean[] download() {
    boolean[] values = new boolean[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(boolean[] into) {
    readAll(into);
  }

  /** Copies {@code count} elements from {@code start} on into an array, from {@code offset} on. */
  public void download(int start, boolean[] into, int offset, int count) {
    readRange(start, into, offset, count);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(boolean[] from) {
    writeAll(from);
  }

  /** Replaces {@code count} elements from {@code start} on with an array's from {@code offset}. */
  public void upload(int start, boolean[] from, int offset, int count) {
    writeRange(start, from, offset, count);
  }

  /** Sets every element to a value. */
  public void fill(boolean value) {
    fillAll(new boolean[] {value});
  }

  /** Copies the elements of an array of the same context and length, which may overlap this one. */
  public void copyFrom(DeviceBooleans source) {
    copyAll(source);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public boolean get(int index) {
    boolean[] value = new boolean[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, boolean value) {
    writeOne(index, new boolean[] {value});
  }

  @Override
  public DeviceBooleans slice(int from, int to) {
    return new DeviceBooleans(home, share(from, to));
  }

  @Override
  public DeviceBooleans retain() {
    return new DeviceBooleans(home.unscoped(), share(0, length()));
  }

  /** Returns a new handle that sees the same elements as rows, as {@link DeviceValue} describes. */
  public DeviceValue<boolean[][]> reshape(int rows, int columns) {
    return view(rows, columns);
  }

  /** Like {@link #reshape(int, int)}, for three axes. */
  public DeviceValue<boolean[][][]> reshape(int planes, int rows, int columns) {
    return view(planes, rows, columns);
  }
}
