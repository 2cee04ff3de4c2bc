package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.plan.Geometry;
import dev.kilncl.runtime.internal.opencl.program.Arguments;
import dev.kilncl.runtime.internal.opencl.program.EntryPoint;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The buffers of the launch that is being enqueued, and how it uses them. Needs the lock. */
final class Bindings {
  // Used again by each launch, which then allocates nothing.
  private DeviceBuffer[] buffers = {};
  private long[] starts = {};
  private long[] ends = {};
  private boolean[] written = {};
  private int count;

  /** Starts a launch. */
  void clear() {
    count = 0;
  }

  /** Adds a buffer that belongs to this launch alone, and returns it. */
  Handle add(DeviceBuffer buffer, boolean writes) {
    return add(buffer, 0, buffer.capacity, writes);
  }

  /** Adds a range of bytes. */
  Handle add(DeviceBuffer buffer, long from, long to, boolean writes) {
    if (count == buffers.length) {
      int room = 2 * count + 8;
      buffers = Arrays.copyOf(buffers, room);
      starts = Arrays.copyOf(starts, room);
      ends = Arrays.copyOf(ends, room);
      written = Arrays.copyOf(written, room);
    }
    buffers[count] = buffer;
    starts[count] = from;
    ends[count] = to;
    written[count++] = writes;
    return buffer.handle;
  }

  /** Orders a launch after other queues, and enqueues it. A timer is told its nanoseconds. */
  void launch(
      CommandQueue queue,
      EntryPoint entry,
      Arguments arguments,
      Geometry piece,
      String work,
      boolean isBrief,
      @Nullable LongConsumer timer) {
    for (int i = 0; i < count; i++) {
      buffers[i].order(queue, starts[i], ends[i], written[i]);
    }
    boolean wantsEvent = queue.begin(work, isBrief) || timer != null;
    Handle event = entry.launch(queue.handle, arguments, piece.global, piece.local, wantsEvent);
    long position = queue.end(work, event, timer);
    if (entry.isFirstOfShape(piece.global, piece.local)) {
      queue.fences.noteCompiling(position);
    }
    for (int i = 0; i < count; i++) {
      buffers[i].uses.add(queue, position, starts[i], ends[i], written[i]);
    }
  }
}
