package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills device arrays and copies between them, without waiting. */
final class Copies {
  private final OpenClBackend backend;
  private final Timelines timelines;
  private final Driver driver;

  Copies(OpenClBackend backend) {
    this.backend = backend;
    timelines = backend.timelines;
    driver = backend.resources.driver;
  }

  void fill(Span span, Object one) {
    if (span.storage().type() instanceof ElementType type) {
      long bits = type.bitsOf(Array.get(one, 0));
      Timeline line = lockQueueFor(span, span);
      try {
        storage(span).block.fill(driver, line, start(span), end(span), bits, type.bytes());
      } finally {
        timelines.unlock();
      }
    } else {
      // OpenCL repeats only patterns whose size is a power of two, so a record is doubled instead.
      span.storage().upload(one, 0, span.offset(), 1);
      int done = 1;
      while (done < span.length()) {
        int step = Math.min(done, span.length() - done);
        copyApart(span.slice(0, step), span.slice(done, done + step));
        done += step;
      }
    }
  }

  void copy(Span source, Span target) {
    if (!source.overlaps(target)) {
      copyApart(source, target);
    } else if (source.offset() != target.offset()) {
      BufferStorage spare = backend.newStorage(source.storage().type(), source.length(), false);
      try {
        Span between = new Span(spare, 0, source.length());
        copyApart(source, between);
        copyApart(between, target);
      } finally {
        spare.release();
      }
    }
  }

  private void copyApart(Span source, Span target) {
    Timeline line = lockQueueFor(source, target);
    try {
      storage(target)
          .block
          .copy(
              driver,
              line,
              storage(source).block,
              start(source),
              start(target),
              end(target) - start(target));
      if (backend.log.tracksMarks()) {
        backend.log.add(
            line,
            new Footprint(
                List.of(source), List.of(target), Thread.currentThread(), line, line.issued()));
      }
    } finally {
      timelines.unlock();
    }
  }

  /**
   * Takes the lock, and returns a queue that the arrays have to wait for anyway, or a prompt one.
   */
  private Timeline lockQueueFor(Span source, Span target) {
    while (true) {
      Timeline busy = busyQueue(source, false);
      busy = busy != null ? busy : busyQueue(target, true);
      if (busy == null) {
        Timeline line = timelines.lockPrompt(timelines.main, Deadline.NONE);
        if (!line.faults.isFull(false)) {
          return line;
        }
        timelines.unlock();
        backend.log.settle(line, line.issued(), Deadline.NONE);
      } else {
        backend.log.lock(busy, false);
        if (!busy.isClosing()) {
          return busy;
        }
        timelines.unlock();
        busy.await(busy.issued(), Deadline.NONE);
      }
    }
  }

  private @Nullable Timeline busyQueue(Span span, boolean writes) {
    Block block = storage(span).block;
    if (block.isShared) {
      backend.transfers.awaitConflicts(block, start(span), end(span), writes);
    }
    for (Uses.Use<Timeline> use : block.uses.conflicts(start(span), end(span), writes, null)) {
      if (!timelines.isLane(use.queue())) {
        return use.queue();
      }
    }
    return null;
  }

  private static BufferStorage storage(Span span) {
    return (BufferStorage) span.storage();
  }

  private static long start(Span span) {
    return BufferStorage.start(span);
  }

  private static long end(Span span) {
    return BufferStorage.end(span);
  }
}
