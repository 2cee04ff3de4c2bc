package dev.kilncl.benchmarks;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;

/** One device, opened through Kiln and through plain JOCL. Closing it frees a workload's data. */
record Bench(DeviceContext kiln, PlainOpenCl plain) implements AutoCloseable {
  static Bench open(Device device) {
    DeviceContext kiln = DeviceContext.open(device);
    try {
      return new Bench(kiln, PlainOpenCl.open(device.name()));
    } catch (RuntimeException e) {
      kiln.close();
      throw e;
    }
  }

  /** The length for float arrays that are streamed once: 2^28 on a GPU with room for them. */
  int streamLength() {
    // Both sides hold two such arrays on the device, and the host holds up to five.
    long bytes = Math.min(plain.memoryBytes(), Runtime.getRuntime().maxMemory()) / 8;
    long fitting = Math.min(bytes, plain.maxBufferBytes()) / Float.BYTES;
    return (int) Long.highestOneBit(Math.min(fitting, plain.isGpu() ? 1 << 28 : 1 << 24));
  }

  /** Adds the wait for the device to a Kiln launch. */
  Runnable finished(Runnable launch) {
    return () -> {
      launch.run();
      kiln.finish();
    };
  }

  @Override
  public void close() {
    try (kiln) {
      plain.close();
    }
  }
}
