package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;

/** An array of {@code float} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceFloats extends DeviceArray {
  DeviceFloats(SharedContext context, Span span) {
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

  /** Replaces the elements with those of an array of the same length. */
  public void upload(float[] from) {
    writeAll(from);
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
