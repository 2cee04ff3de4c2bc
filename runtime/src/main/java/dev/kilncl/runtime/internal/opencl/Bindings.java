package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.ArrayList;
import java.util.List;

/** The buffers of one enqueued launch, and how it uses them. */
final class Bindings {
  private record Binding(Block block, long from, long to, boolean writes) {}

  private final List<Binding> bindings = new ArrayList<>();

  /** Adds a buffer that belongs to this launch alone, and returns it. */
  Handle add(Block block, boolean writes) {
    bindings.add(new Binding(block, 0, block.capacity, writes));
    return block.buffer;
  }

  Handle add(Span span, boolean writes) {
    Block block = BufferStorage.block(span);
    bindings.add(new Binding(block, BufferStorage.start(span), BufferStorage.end(span), writes));
    return block.buffer;
  }

  /** Orders a launch after other queues, enqueues it, and starts afresh. Needs the lock. */
  void launch(Timeline line, Entry entry, Geometry piece, String work) {
    for (int i = 0; i < bindings.size(); i++) {
      Binding each = bindings.get(i);
      each.block().order(line, each.from(), each.to(), each.writes());
    }
    long position = line.end(work, entry.launch(line.queue, piece, line.begin(work)));
    for (int i = 0; i < bindings.size(); i++) {
      Binding each = bindings.get(i);
      each.block().uses.add(line, position, each.from(), each.to(), each.writes());
    }
    bindings.clear();
  }
}
