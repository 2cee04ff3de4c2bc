package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;
import java.nio.FloatBuffer;

/** An array of {@code float} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceFloats extends DeviceArray {
  DeviceFloats(Home home, Span span) {
    super(home, span);
  }

  /** Returns a copy of the elements. */
  public float[] download() {
    float[] values = new float[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(float[] into) {
    readAll(into);
  }

  /** Copies {@code count} elements from {@code start} on into an array, from {@code offset} on. */
  public void download(int start, float[] into, int offset, int count) {
    readRange(start, into, offset, count);
  }

  /** Copies the elements into a buffer, from its position on. */
  public void download(FloatBuffer into) {
    readBuffer(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(float[] from) {
    writeAll(from);
  }

  /** Replaces {@code count} elements from {@code start} on with an array's from {@code offset}. */
  public void upload(int start, float[] from, int offset, int count) {
    writeRange(start, from, offset, count);
  }

  /** Replaces the elements with a buffer's, from its position on. */
  public void upload(FloatBuffer from) {
    writeBuffer(from);
  }

  /** Sets every element to a value. */
  public void fill(float value) {
    fillAll(new float[] {value});
  }

  /** Copies the elements of an array of the same context and length, which may overlap this one. */
  public void copyFrom(DeviceFloats source) {
    copyAll(source);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public float get(int index) {
    float[] value = new float[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, float value) {
    writeOne(index, new float[] {value});
  }

  @Override
  public DeviceFloats slice(int from, int to) {
    return new DeviceFloats(home, share(from, to));
  }

  @Override
  public DeviceFloats retain() {
    return new DeviceFloats(home.unscoped(), share(0, length()));
  }

  /** Returns a new handle that sees the same elements as rows, as {@link DeviceValue} describes. */
  public DeviceValue<float[][]> reshape(int rows, int columns) {
    return view(rows, columns);
  }

  /** Like {@link #reshape(int, int)}, for three axes. */
  public DeviceValue<float[][][]> reshape(int planes, int rows, int columns) {
    return view(planes, rows, columns);
  }
}
