package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;
import java.nio.FloatBuffer;

/** An array of {@code float} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceFloats extends DeviceArray {
  DeviceFloats(ContextCore context, Span span) {
    super(context, span);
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
    return new DeviceFloats(context, share(from, to));
  }

  @Override
  public DeviceFloats retain() {
    return slice(0, length());
  }
}
