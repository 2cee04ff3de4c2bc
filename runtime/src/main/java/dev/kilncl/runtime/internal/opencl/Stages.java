package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.Handle;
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
 * A bounded set of stages of one size, cut on first need from pinned buffers.
 *
 * <p>Transfers never hand JOCL a Java array: it would hold a JNI critical region for as long as the
 * transfer waits, and that stalls the garbage collector for every thread.
 */
final class Stages {
  private static final int BUFFER_BYTES = 4 << 20;

  private record Mapping(Handle buffer, ByteBuffer memory) {}

  final int stageBytes;

  private final Timelines timelines;
  private final Resources resources;
  private final boolean forKernels;
  private volatile int maxBuffers;
  private final List<Stage> stages = new CopyOnWriteArrayList<>();
  private final List<Mapping> mappings = new CopyOnWriteArrayList<>();
  private final AtomicInteger waiting = new AtomicInteger();

  Stages(Timelines timelines, int stageBytes, int maxBuffers) {
    this(timelines, stageBytes, maxBuffers, false);
  }

  /** Stages for kernels are whole buffers that those can write. Some drivers have none. */
  Stages(Timelines timelines, int stageBytes, int maxBuffers, boolean forKernels) {
    this.forKernels = forKernels;
    this.timelines = timelines;
    this.stageBytes = stageBytes;
    this.maxBuffers = maxBuffers;
    resources = timelines.resources;
  }

  Stage borrow(Deadline deadline) {
    Stage stage = tryBorrow();
    if (stage == null) {
      waiting.incrementAndGet();
      try (Waiter waiter = new Waiter(timelines, deadline)) {
        boolean hasGrown = false;
        while ((stage = pollAndBorrow()) == null) {
          timelines.main.requireNotAbandoned();
          if (!hasGrown) {
            grow(deadline);
            hasGrown = true;
          }
          waiter.pause(timelines.pace);
        }
      } finally {
        waiting.decrementAndGet();
      }
    }
    return stage;
  }

  /**
   * Returns a further stage if that takes no waiting and nobody waits for a first one. Otherwise
   * sees that there soon is another, within the bound.
   */
  @Nullable Stage tryBorrowAnother() {
    Stage stage = waiting.get() == 0 ? pollAndBorrow() : null;
    if (stage == null && areAllBorrowed()) {
      grow(Deadline.NONE);
    }
    return stage;
  }

  /** Returns whether enough are free that one may be held behind a kernel, which may never end. */
  boolean arePlentiful() {
    int wanted = stages.size() / 2;
    for (Stage stage : stages) {
      if (stage.isFree() && --wanted <= 0) {
        return true;
      }
    }
    return false;
  }

  /** Unmaps the buffers, so that they can be released. No command may be using them. */
  void unmap(Failures failures) {
    for (Mapping mapping : mappings) {
      failures.run(
          () -> resources.driver.unmap(timelines.main.queue, mapping.buffer(), mapping.memory()));
    }
  }

  private boolean areAllBorrowed() {
    for (Stage stage : stages) {
      if (!stage.isBorrowed()) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Stage tryBorrow() {
    for (Stage stage : stages) {
      if (stage.tryBorrow()) {
        return stage;
      }
    }
    return null;
  }

  private @Nullable Stage pollAndBorrow() {
    for (Stage stage : stages) {
      stage.poll();
      if (stage.tryBorrow()) {
        return stage;
      }
    }
    return null;
  }

  private void grow(Deadline deadline) {
    if (mappings.size() == maxBuffers) {
      return;
    }
    Timeline line = timelines.lockPrompt(timelines.main, deadline);
    try {
      if (mappings.size() < maxBuffers) {
        addBuffer(line);
      }
    } finally {
      timelines.unlock();
    }
  }

  private void addBuffer(Timeline line) {
    line.begin(null);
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
      memory = resources.driver.map(line.queue, buffer, bytes);
    } catch (RuntimeException | Error e) {
      resources.release(buffer);
      throw e;
    }
    long position = line.end(null, null);
    mappings.add(new Mapping(buffer, memory));
    List<Stage> cut = new ArrayList<>();
    for (int at = 0; at < bytes; at += stageBytes) {
      cut.add(
          new Stage(
              buffer, memory.slice(at, stageBytes).order(ByteOrder.nativeOrder()), line, position));
    }
    stages.addAll(cut);
    line.poll(position);
  }
}
