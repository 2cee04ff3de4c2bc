package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;

/** An array of {@code long} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceLongs extends DeviceArray {
  DeviceLongs(SharedContext context, Span span) {
    super(context, span);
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

  /** Replaces the elements with those of an array of the same length. */
  public void upload(long[] from) {
    writeAll(from);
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
    return new DeviceLongs(context, share(from, to));
  }

  @Override
  public DeviceLongs retain() {
    return slice(0, length());
  }
}
