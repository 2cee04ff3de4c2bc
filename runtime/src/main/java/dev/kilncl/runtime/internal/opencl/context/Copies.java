package dev.kilncl.runtime.internal.opencl.context;

import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Fills device arrays and copies between them, without waiting. */
public final class Copies {
  private final OpenClContext context;
  private final Queues queues;
  private final Driver driver;

  public Copies(OpenClContext context) {
    this.context = context;
    queues = context.queues;
    driver = context.resources.driver;
  }

  public void fill(Span span, Object one, @Nullable CommandQueue wanted) {
    if (span.storage.type instanceof ElementType type) {
      long bits = type.bitsOf(Array.get(one, 0));
      CommandQueue queue = lockQueueFor(span, span, wanted);
      try {
        storage(span).buffer.fill(driver, queue, start(span), end(span), bits, type.bytes());
      } finally {
        queues.unlock();
      }
    } else {
      // OpenCL repeats only patterns whose size is a power of two, so a record is doubled instead.
      span.storage.upload(one, 0, span.offset, 1);
      int done = 1;
      while (done < span.length) {
        int step = Math.min(done, span.length - done);
        copyApart(span.slice(0, step), span.slice(done, done + step), wanted);
        done += step;
      }
    }
  }

  public void copy(Span source, Span target, @Nullable CommandQueue wanted) {
    if (!source.overlaps(target)) {
      copyApart(source, target, wanted);
    } else if (source.offset != target.offset) {
      BufferStorage spare =
          context.allocate(source.storage.type, source.length, false, queues.main);
      try {
        Span between = new Span(spare, 0, source.length);
        copyApart(source, between, wanted);
        copyApart(between, target, wanted);
      } finally {
        spare.release();
      }
    }
  }

  private void copyApart(Span source, Span target, @Nullable CommandQueue wanted) {
    CommandQueue queue = lockQueueFor(source, target, wanted);
    try {
      storage(target)
          .buffer
          .copy(
              driver,
              queue,
              storage(source).buffer,
              start(source),
              start(target),
              end(target) - start(target));
      if (context.log.tracksMarks()) {
        context.log.add(queue, Footprint.ofCopy(source, target, queue, queue.issued()));
      }
    } finally {
      queues.unlock();
    }
  }

  /**
   * Takes the lock, and returns the wanted queue, or else one that the arrays have to wait for
   * anyway, or a prompt one.
   */
  private CommandQueue lockQueueFor(Span source, Span target, @Nullable CommandQueue wanted) {
    while (true) {
      CommandQueue busy = busyQueue(source, false);
      busy = busy != null ? busy : busyQueue(target, true);
      busy = wanted != null && !wanted.isClosing() ? wanted : busy;
      if (busy == null) {
        CommandQueue queue = queues.lockPrompt(queues.main, Deadline.NONE);
        if (!context.log.isFull(queue, false)) {
          return queue;
        }
        queues.unlock();
        context.log.settle(queue, queue.issued(), Deadline.NONE);
      } else {
        context.log.lock(busy, false);
        if (!busy.isClosing()) {
          return busy;
        }
        queues.unlock();
        busy.await(busy.issued(), Deadline.NONE);
      }
    }
  }

  private @Nullable CommandQueue busyQueue(Span span, boolean writes) {
    DeviceBuffer buffer = storage(span).buffer;
    if (buffer.isShared) {
      context.transfers.awaitConflicts(buffer, start(span), end(span), writes);
    }
    for (Uses.Use<CommandQueue> use : buffer.uses.conflicts(start(span), end(span), writes, null)) {
      if (!queues.isTransferQueue(use.queue())) {
        return use.queue();
      }
    }
    return null;
  }

  private static BufferStorage storage(Span span) {
    return (BufferStorage) span.storage;
  }

  private static long start(Span span) {
    return BufferStorage.start(span);
  }

  private static long end(Span span) {
    return BufferStorage.end(span);
  }
}
