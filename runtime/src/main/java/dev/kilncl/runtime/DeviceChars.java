package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;

/** An array of {@code char} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceChars extends DeviceArray {
  DeviceChars(SharedContext context, Span span) {
    super(context, span);
  }

  /** Returns a copy of the elements. */
  public char[] download() {
    char[] values = new char[length()];
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(char[] into) {
    readAll(into);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(char[] from) {
    writeAll(from);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public char get(int index) {
    char[] value = new char[1];
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, char value) {
    writeOne(index, new char[] {value});
  }

  @Override
  public DeviceChars slice(int from, int to) {
    return new DeviceChars(context, share(from, to));
  }

  @Override
  public DeviceChars retain() {
    return slice(0, length());
  }
}
