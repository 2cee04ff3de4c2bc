package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;
import java.nio.ShortBuffer;

/** An array of {@code short} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceShorts extends DeviceArray {
  DeviceShorts(ContextCore context, Span span) {
    super(context, span);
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
    return new DeviceShorts(context, share(from, to));
  }

  @Override
  public DeviceShorts retain() {
    return slice(0, length());
  }
}
