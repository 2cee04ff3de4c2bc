package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;

/** An array of {@code boolean} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceBooleans extends DeviceArray {
  DeviceBooleans(SharedContext context, Span span) {
    super(context, span);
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

  /** Replaces the elements with those of an array of the same length. */
  public void upload(boolean[] from) {
    writeAll(from);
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
    return new DeviceBooleans(context, share(from, to));
  }

  @Override
  public DeviceBooleans retain() {
    return slice(0, length());
  }
}
