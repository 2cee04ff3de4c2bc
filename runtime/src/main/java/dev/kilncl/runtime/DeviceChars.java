package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;
import java.nio.CharBuffer;

/** An array of {@code char} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceChars extends DeviceArray {
  DeviceChars(Home home, Span span) {
    super(home, span);
  }

  /** Returns a copy of the elements. */
  public char[] download() {
    char[] values = new char[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(char[] into) {
    readAll(into);
  }

  /** Copies {@code count} elements from {@code start} on into an array, from {@code offset} on. */
  public void download(int start, char[] into, int offset, int count) {
    readRange(start, into, offset, count);
  }

  /** Copies the elements into a buffer, from its position on. */
  public void download(CharBuffer into) {
    readBuffer(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(char[] from) {
    writeAll(from);
  }

  /** Replaces {@code count} elements from {@code start} on with an array's from {@code offset}. */
  public void upload(int start, char[] from, int offset, int count) {
    writeRange(start, from, offset, count);
  }

  /** Replaces the elements with a buffer's, from its position on. */
  public void upload(CharBuffer from) {
    writeBuffer(from);
  }

  /** Sets every element to a value. */
  public void fill(char value) {
    fillAll(new char[] {value});
  }

  /** Copies the elements of an array of the same context and length, which may overlap this one. */
  public void copyFrom(DeviceChars source) {
    copyAll(source);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public char get(int index) {
    char[] value = new char[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, char value) {
    writeOne(index, new char[] {value});
  }

  @Override
  public DeviceChars slice(int from, int to) {
    return new DeviceChars(home, share(from, to));
  }

  @Override
  public DeviceChars retain() {
    return new DeviceChars(home.unscoped(), share(0, length()));
  }

  /** Returns a new handle that sees the same elements as rows, as {@link DeviceValue} describes. */
  public DeviceValue<char[][]> reshape(int rows, int columns) {
    return view(rows, columns);
  }

  /** Like {@link #reshape(int, int)}, for three axes. */
  public DeviceValue<char[][][]> reshape(int planes, int rows, int columns) {
    return view(planes, rows, columns);
  }
}
