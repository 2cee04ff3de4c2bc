package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.context.BufferStorage;
import dev.kilncl.runtime.internal.opencl.plan.Geometry;
import dev.kilncl.runtime.internal.opencl.program.EntryPoint;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The buffers of the launch that is being enqueued, and how it uses them. Needs the lock. */
final class Bindings {
  /** Used again by each launch, which then allocates none. */
  private static final class Binding {
    @Nullable DeviceBuffer buffer;
    long from;
    long to;
    boolean writes;

    DeviceBuffer buffer() {
      return Objects.requireNonNull(buffer);
    }
  }

  private final List<Binding> bindings = new ArrayList<>();
  private int count;

  /** Starts a launch. */
  void clear() {
    while (count > 0) {
      bindings.get(--count).buffer = null;
    }
  }

  /** Adds a buffer that belongs to this launch alone, and returns it. */
  Handle add(DeviceBuffer buffer, boolean writes) {
    return add(buffer, 0, buffer.capacity, writes);
  }

  Handle add(Span span, boolean writes) {
    return add(
        BufferStorage.buffer(span), BufferStorage.start(span), BufferStorage.end(span), writes);
  }

  /** Orders a launch after other queues, and enqueues it. A timer is told its nanoseconds. */
  void launch(
      CommandQueue queue,
      EntryPoint entry,
      Geometry piece,
      String work,
      @Nullable LongConsumer timer) {
    for (int i = 0; i < count; i++) {
      Binding each = bindings.get(i);
      each.buffer().order(queue, each.from, each.to, each.writes);
    }
    boolean event = queue.begin(work) || timer != null;
    long position =
        queue.end(work, entry.launch(queue.handle, piece.global, piece.local, event), timer);
    if (entry.isFirstOfShape(piece.global, piece.local)) {
      queue.fences.noteCompiling(position);
    }
    for (int i = 0; i < count; i++) {
      Binding each = bindings.get(i);
      each.buffer().uses.add(queue, position, each.from, each.to, each.writes);
    }
  }

  /** Adds a range of bytes. */
  Handle add(DeviceBuffer buffer, long from, long to, boolean writes) {
    if (count == bindings.size()) {
      bindings.add(new Binding());
    }
    Binding next = bindings.get(count++);
    next.buffer = buffer;
    next.from = from;
    next.to = to;
    next.writes = writes;
    return buffer.handle;
  }
}
