package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;

/** An array of {@code byte} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceBytes extends DeviceArray {
  DeviceBytes(SharedContext context, Span span) {
    super(context, span);
  }

  /** Returns a copy of the elements. */
  public byte[] download() {
    byte[] values = new byte[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(byte[] into) {
    readAll(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(byte[] from) {
    writeAll(from);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public byte get(int index) {
    byte[] value = new byte[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, byte value) {
    writeOne(index, new byte[] {value});
  }

  @Override
  public DeviceBytes slice(int from, int to) {
    return new DeviceBytes(context, share(from, to));
  }

  @Override
  public DeviceBytes retain() {
    return slice(0, length());
  }
}
