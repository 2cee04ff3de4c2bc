package dev.kilncl.runtime.internal.opencl.transfer;

import dev.kilncl.runtime.internal.Failures;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.opencl.queue.Resources;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A bounded set of staging buffers of one size, cut on first need from pinned buffers.
 *
 * <p>Transfers never hand JOCL a Java array: it would hold a JNI critical region for as long as the
 * transfer waits, and that stalls the garbage collector for every thread.
 */
public final class StagingPool {
  private static final int BUFFER_BYTES = 4 << 20;

  private record Mapping(Handle buffer, ByteBuffer memory) {}

  final int stageBytes;

  private final Queues queues;
  private final Resources resources;
  private final boolean forKernels;
  private volatile int maxBuffers;
  private final List<StagingBuffer> stagings = new CopyOnWriteArrayList<>();
  private final List<Mapping> mappings = new CopyOnWriteArrayList<>();
  private final AtomicInteger waiting = new AtomicInteger();

  StagingPool(Queues queues, int stageBytes, int maxBuffers) {
    this(queues, stageBytes, maxBuffers, false);
  }

  /** Staging buffers for kernels are whole buffers that those can write. Some drivers have none. */
  StagingPool(Queues queues, int stageBytes, int maxBuffers, boolean forKernels) {
    this.forKernels = forKernels;
    this.queues = queues;
    this.stageBytes = stageBytes;
    this.maxBuffers = maxBuffers;
    resources = queues.resources;
  }

  public StagingBuffer borrow(Deadline deadline) {
    StagingBuffer staging = tryBorrow();
    if (staging == null) {
      waiting.incrementAndGet();
      try (Waiter waiter = new Waiter(queues, deadline)) {
        boolean hasGrown = false;
        while ((staging = pollAndBorrow()) == null) {
          queues.main.requireNotAbandoned();
          if (!hasGrown) {
            grow(deadline);
            hasGrown = true;
          }
          waiter.pause(queues.pace);
        }
      } finally {
        waiting.decrementAndGet();
      }
    }
    return staging;
  }

  /**
   * Returns a further staging buffer if that takes no waiting and nobody waits for a first one.
   * Otherwise sees that there soon is another, within the bound.
   */
  public @Nullable StagingBuffer tryBorrowAnother() {
    StagingBuffer staging = waiting.get() == 0 ? pollAndBorrow() : null;
    if (staging == null && areAllBorrowed()) {
      grow(Deadline.NONE);
    }
    return staging;
  }

  /** Returns whether enough are free that one may be held behind a kernel, which may never end. */
  public boolean arePlentiful() {
    int wanted = stagings.size() / 2;
    for (StagingBuffer staging : stagings) {
      if (staging.isFree() && --wanted <= 0) {
        return true;
      }
    }
    return false;
  }

  /** Unmaps the buffers, so that they can be released. No command may be using them. */
  void unmap(Failures failures) {
    for (Mapping mapping : mappings) {
      failures.run(
          () -> resources.driver.unmap(queues.main.handle, mapping.buffer(), mapping.memory()));
    }
  }

  private boolean areAllBorrowed() {
    for (StagingBuffer staging : stagings) {
      if (!staging.isBorrowed()) {
        return false;
      }
    }
    return true;
  }

  private @Nullable StagingBuffer tryBorrow() {
    for (StagingBuffer staging : stagings) {
      if (staging.tryBorrow()) {
        return staging;
      }
    }
    return null;
  }

  private @Nullable StagingBuffer pollAndBorrow() {
    for (StagingBuffer staging : stagings) {
      staging.poll();
      if (staging.tryBorrow()) {
        return staging;
      }
    }
    return null;
  }

  private void grow(Deadline deadline) {
    if (mappings.size() == maxBuffers) {
      return;
    }
    CommandQueue queue = queues.lockPrompt(queues.main, deadline);
    try {
      if (mappings.size() < maxBuffers) {
        addBuffer(queue);
      }
    } finally {
      queues.unlock();
    }
  }

  private void addBuffer(CommandQueue queue) {
    queue.begin(null);
    int bytes = forKernels ? stageBytes : BUFFER_BYTES;
    Handle made =
        forKernels
            ? resources.driver.createHostBuffer(resources.context, bytes)
            : resources.driver.createPinnedBuffer(resources.context, bytes);
    if (made == null) {
      maxBuffers = mappings.size();
      return;
    }
    Handle buffer = resources.ownHelper(made);
    ByteBuffer memory;
    try {
      memory = resources.driver.map(queue.handle, buffer, bytes);
    } catch (RuntimeException | Error e) {
      resources.release(buffer);
      throw e;
    }
    long position = queue.end(null, null);
    mappings.add(new Mapping(buffer, memory));
    List<StagingBuffer> cut = new ArrayList<>();
    for (int at = 0; at < bytes; at += stageBytes) {
      cut.add(
          new StagingBuffer(
              buffer,
              memory.slice(at, stageBytes).order(ByteOrder.nativeOrder()),
              queue,
              position));
    }
    stagings.addAll(cut);
    queue.poll(position);
  }
}
