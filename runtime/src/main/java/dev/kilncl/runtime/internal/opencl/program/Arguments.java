package dev.kilncl.runtime.internal.opencl.program;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import org.jspecify.annotations.Nullable;

/** The arguments of a launch, by position. */
public final class Arguments {
  /** The bytes of each scalar, and 0 for a buffer. */
  public final int[] sizes;

  public final long[] scalars;
  public final @Nullable Handle[] buffers;

  /** The buffers that hold the user's arrays. Only those tell launches apart. */
  public final @Nullable DeviceBuffer[] arrays;

  /** The position of a scalar that differs even between launches that the user makes alike. */
  public int rotating = -1;

  public Arguments(int... sizes) {
    this.sizes = sizes;
    scalars = new long[sizes.length];
    buffers = new Handle[sizes.length];
    arrays = new DeviceBuffer[sizes.length];
  }
}
