package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The buffers of the launch that is being enqueued, and how it uses them. Needs the lock. */
final class Bindings {
  /** Used again by each launch, which then allocates none. */
  private static final class Binding {
    @Nullable Block block;
    long from;
    long to;
    boolean writes;

    Block block() {
      return Objects.requireNonNull(block);
    }
  }

  private final List<Binding> bindings = new ArrayList<>();
  private int count;

  /** Starts a launch. */
  void clear() {
    while (count > 0) {
      bindings.get(--count).block = null;
    }
  }

  /** Adds a buffer that belongs to this launch alone, and returns it. */
  Handle add(Block block, boolean writes) {
    return add(block, 0, block.capacity, writes);
  }

  Handle add(Span span, boolean writes) {
    return add(
        BufferStorage.block(span), BufferStorage.start(span), BufferStorage.end(span), writes);
  }

  /** Orders a launch after other queues, and enqueues it. A timer is told its nanoseconds. */
  void launch(
      Timeline line, Entry entry, Geometry piece, String work, @Nullable LongConsumer timer) {
    for (int i = 0; i < count; i++) {
      Binding each = bindings.get(i);
      each.block().order(line, each.from, each.to, each.writes);
    }
    boolean event = line.begin(work) || timer != null;
    long position = line.end(work, entry.launch(line.queue, piece, event), timer);
    if (entry.isFirstOfShape(piece)) {
      line.fences.noteCompiling(position);
    }
    for (int i = 0; i < count; i++) {
      Binding each = bindings.get(i);
      each.block().uses.add(line, position, each.from, each.to, each.writes);
    }
  }

  /** Adds a range of bytes. */
  Handle add(Block block, long from, long to, boolean writes) {
    if (count == bindings.size()) {
      bindings.add(new Binding());
    }
    Binding next = bindings.get(count++);
    next.block = block;
    next.from = from;
    next.to = to;
    next.writes = writes;
    return block.buffer;
  }
}
