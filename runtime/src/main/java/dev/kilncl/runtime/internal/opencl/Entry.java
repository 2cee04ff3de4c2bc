package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An OpenCL kernel object that remembers its arguments, so that unchanged ones cost no call. Used
 * only under the lock of the {@link Timelines}.
 */
final class Entry {
  /** PoCL has other code for grids of this many work-items, along any dimension. */
  private static final long SMALL_GRID = 65_535;

  final int groupLimit;

  /** Whether the driver has refused a group that is larger than the limit which it reports. */
  volatile boolean hasRefused;

  private final Driver driver;

  private final Handle kernel;
  private final boolean[] known;
  private final long[] scalars;
  private final @Nullable Handle[] buffers;

  /** The shapes that have been launched. Null unless the driver compiles a kernel for each. */
  private final @Nullable Set<Long> shapes;

  Entry(Resources resources, Handle kernel, int arguments) {
    this.kernel = kernel;
    driver = resources.driver;

    groupLimit = driver.groupLimit(kernel);
    shapes = driver.info().isPocl() ? new HashSet<>() : null;
    known = new boolean[arguments];
    scalars = new long[arguments];
    buffers = new Handle[arguments];
  }

  void setScalar(int position, int bytes, long bits) {
    if (!known[position] || scalars[position] != bits) {
      known[position] = false;
      driver.setScalar(kernel, position, bytes, bits);
      scalars[position] = bits;
      known[position] = true;
    }
  }

  void setBuffer(int position, @Nullable Handle buffer) {
    if (!known[position] || buffers[position] != buffer) {
      known[position] = false;
      driver.setBuffer(kernel, position, buffer);
      buffers[position] = buffer;
      known[position] = true;
    }
  }

  @Nullable Handle launch(Handle queue, Geometry piece, boolean event) {
    return driver.launch(queue, kernel, piece.global, piece.local, event);
  }

  /** Notes a launch, and returns whether the driver may compile for it, after the enqueue. */
  boolean isFirstOfShape(Geometry piece) {
    if (shapes == null) {
      return false;
    }
    long shape = 0;
    for (int d = 0; d < piece.local.length; d++) {
      shape = (shape << 20) + (piece.local[d] << 1) + (piece.global[d] < SMALL_GRID ? 0 : 1);
    }
    return shapes.add(shape);
  }
}
