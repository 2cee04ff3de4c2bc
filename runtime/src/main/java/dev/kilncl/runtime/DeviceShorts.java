package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;

/** An array of {@code short} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceShorts extends DeviceArray {
  DeviceShorts(SharedContext context, Span span) {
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

  /** Replaces the elements with those of an array of the same length. */
  public void upload(short[] from) {
    writeAll(from);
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
