package dev.kilncl.runtime.internal.opencl.program;

import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import org.jspecify.annotations.Nullable;

/** An OpenCL kernel object that remembers its arguments, so that unchanged ones cost no call. */
final class KernelObject {
  final Handle handle;

  // Hashes of its last launch's arrays, and of those with the scalars.
  long arraysHash;
  long argumentsHash;

  private final Driver driver;
  private final boolean[] known;
  private final long[] scalars;
  private final @Nullable Handle[] buffers;

  private @Nullable DeviceBuffer[] arrays = {};

  KernelObject(Driver driver, Handle handle, int arguments) {
    this.driver = driver;
    this.handle = handle;
    known = new boolean[arguments];
    scalars = new long[arguments];
    buffers = new Handle[arguments];
  }

  void dedicateTo(@Nullable DeviceBuffer[] newArrays) {
    arrays = newArrays.clone();
  }

  /** Returns whether the launch that it is dedicated to is unlikely to come again. */
  boolean hasClosedArray() {
    for (DeviceBuffer array : arrays) {
      if (array != null && array.isUnused) {
        return true;
      }
    }
    return false;
  }

  void set(Arguments arguments) {
    int[] sizes = arguments.sizes;
    long[] newScalars = arguments.scalars;
    @Nullable Handle[] newBuffers = arguments.buffers;
    for (int i = 0; i < sizes.length; i++) {
      if (!known[i] || scalars[i] != newScalars[i] || buffers[i] != newBuffers[i]) {
        known[i] = false;
        if (sizes[i] == 0) {
          driver.setBuffer(handle, i, newBuffers[i]);
        } else {
          driver.setScalar(handle, i, sizes[i], newScalars[i]);
        }
        scalars[i] = newScalars[i];
        buffers[i] = newBuffers[i];
        known[i] = true;
      }
    }
  }
}
