package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;

/** An array of {@code int} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceInts extends DeviceArray {
  DeviceInts(SharedContext context, Span span) {
    super(context, span);
  }

  /** Returns a copy of the elements. */
  public int[] download() {
    int[] values = new int[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(int[] into) {
    readAll(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(int[] from) {
    writeAll(from);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public int get(int index) {
    int[] value = new int[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, int value) {
    writeOne(index, new int[] {value});
  }

  @Override
  public DeviceInts slice(int from, int to) {
    return new DeviceInts(context, share(from, to));
  }

  @Override
  public DeviceInts retain() {
    return slice(0, length());
  }
}
