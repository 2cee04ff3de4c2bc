package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Span;

/** An array of {@code double} in a device's memory. {@link DeviceArray} has the rules. */
public final class DeviceDoubles extends DeviceArray {
  DeviceDoubles(SharedContext context, Span span) {
    super(context, span);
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

  /** Replaces the elements with those of an array of the same length. */
  public void upload(double[] from) {
    writeAll(from);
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
    return new DeviceDoubles(context, share(from, to));
  }

  @Override
  public DeviceDoubles retain() {
    return slice(0, length());
  }
}
