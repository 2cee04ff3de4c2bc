package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;
import java.nio.DoubleBuffer;

/** An array of {@code double} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceDoubles extends DeviceArray {
  DeviceDoubles(Home home, Span span) {
    super(home, span);
  }

  /** Returns a copy of the elements. */
  public double[] download() {
    double[] values = new double[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(double[] into) {
    readAll(into);
  }

  /** Copies {@code count} elements from {@code start} on into an array, from {@code offset} on. */
  public void download(int start, double[] into, int offset, int count) {
    readRange(start, into, offset, count);
  }

  /** Copies the elements into a buffer, from its position on. */
  public void download(DoubleBuffer into) {
    readBuffer(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(double[] from) {
    writeAll(from);
  }

  /** Replaces {@code count} elements from {@code start} on with an array's from {@code offset}. */
  public void upload(int start, double[] from, int offset, int count) {
    writeRange(start, from, offset, count);
  }

  /** Replaces the elements with a buffer's, from its position on. */
  public void upload(DoubleBuffer from) {
    writeBuffer(from);
  }

  /** Sets every element to a value. */
  public void fill(double value) {
    fillAll(new double[] {value});
  }

  /** Copies the elements of an array of the same context and length, which may overlap this one. */
  public void copyFrom(DeviceDoubles source) {
    copyAll(source);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public double get(int index) {
    double[] value = new double[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, double value) {
    writeOne(index, new double[] {value});
  }

  @Override
  public DeviceDoubles slice(int from, int to) {
    return new DeviceDoubles(home, share(from, to));
  }

  @Override
  public DeviceDoubles retain() {
    return new DeviceDoubles(home.unscoped(), share(0, length()));
  }

  /** Returns a new handle that sees the same elements as rows, as {@link DeviceValue} describes. */
  public DeviceValue<double[][]> reshape(int rows, int columns) {
    return view(rows, columns);
  }

  /** Like {@link #reshape(int, int)}, for three axes. */
  public DeviceValue<double[][][]> reshape(int planes, int rows, int columns) {
    return view(planes, rows, columns);
  }
}
