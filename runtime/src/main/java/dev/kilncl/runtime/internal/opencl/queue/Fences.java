package dev.kilncl.runtime.internal.opencl.queue;

import dev.kilncl.runtime.internal.Failures;
import dev.kilncl.runtime.internal.driver.Commands;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Status;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The events of one {@link CommandQueue}, from which its progress is read. */
public final class Fences {
  /**
   * Covers the commands since the last fence.
   *
   * @param ended is given the event when it has ended, to read its times
   * @param blocks whether its status may be asked only once a later fence has ended
   */
  record Fence(long position, Handle event, @Nullable Consumer<Handle> ended, boolean blocks) {}

  private final CommandQueue queue;
  private final Queues queues;
  private final Driver driver;

  /** Guards the next three fields. Taken after the lock of the queues. */
  private final ReentrantLock polling = new ReentrantLock();

  private final Deque<Fence> pending = new ArrayDeque<>();

  /** The launches for which the driver may still have to compile. */
  private final Deque<Long> compiling = new ArrayDeque<>();

  /** An event whose release is put off until the device is busy, when it costs no latency. */
  private @Nullable Handle spent;

  private volatile long completed;
  private volatile @Nullable Fence oldest;

  Fences(CommandQueue queue, Queues queues) {
    this.queue = queue;
    this.queues = queues;
    driver = queues.resources.driver;
  }

  long completed() {
    return completed;
  }

  @Nullable Fence oldest() {
    return oldest;
  }

  void add(Fence fence) {
    polling.lock();
    try {
      pending.addLast(fence);
      oldest = pending.peekFirst();
    } finally {
      polling.unlock();
    }
  }

  /** Asks the driver about a position, unless another thread is asking. */
  void tryAdvance(long position) {
    if (polling.tryLock()) {
      try {
        advance(position);
      } finally {
        polling.unlock();
      }
    }
  }

  /**
   * Asks whether a position is done. The answer is never stale because another thread is asking.
   */
  public boolean hasEnded(long position) {
    polling.lock();
    try {
      advance(position);
      return completed >= position;
    } finally {
      polling.unlock();
    }
  }

  /** Makes another queue wait for a position that has a fence, unless that is done. */
  void holdUp(CommandQueue follower, long position) {
    polling.lock();
    try {
      advance(position);
      if (completed < position) {
        follower.barrier(queue, covering(position));
      }
    } finally {
      polling.unlock();
    }
  }

  public void noteCompiling(long position) {
    polling.lock();
    try {
      compiling.removeIf(earlier -> earlier <= completed);
      compiling.addLast(position);
    } finally {
      polling.unlock();
    }
  }

  /**
   * Returns whether the driver may have to compile for a launch that has not started. That launch
   * is the next to run, or else any.
   */
  public boolean mayCompile(boolean isNext) {
    polling.lock();
    try {
      advance(queue.issued());
      Fence first = pending.peekFirst();
      boolean hasStarted = first != null && status(first) <= Commands.RUNNING;
      long started = hasStarted ? completed + 1 : completed;
      long horizon = isNext && first != null ? first.position() : queue.issued();
      return compiling.stream().anyMatch(position -> position > started && position <= horizon);
    } finally {
      polling.unlock();
    }
  }

  /** Keeps other threads from asking the driver, for good. */
  public void stopPolling(Deadline deadline) {
    Waiter.lock(polling, queue, deadline);
  }

  /** Releases the events, and takes all commands for done. */
  void dispose() {
    polling.lock();
    try {
      completed = queue.issued();
      Failures failures = new Failures();
      failures.run(this::releaseSpent);
      for (Fence fence : pending) {
        failures.run(() -> report(fence));
        failures.run(() -> driver.release(fence.event()));
      }
      pending.clear();
      failures.throwFirst();
    } finally {
      polling.unlock();
    }
  }

  /** Passes over those that block, so that what a command follows is always seen to end first. */
  private Fence covering(long position) {
    for (Fence fence : pending) {
      if (fence.position() >= position && !fence.blocks()) {
        return fence;
      }
    }
    throw new IllegalStateException("No fence covers " + position);
  }

  private void advance(long position) {
    for (Fence first = pending.peekFirst();
        first != null && completed < position;
        first = pending.peekFirst()) {
      releaseSpent();
      int status = status(first);
      if (status > 0) {
        return;
      } else if (status < 0) {
        queues.fail(Status.describe("Running " + queue.describeWait(), status));
      } else {
        driver.synchronize(first.event());
      }
      pending.removeFirst();
      oldest = pending.peekFirst();
      spent = first.event();
      try {
        report(first);
      } finally {
        completed = first.position();
      }
    }
  }

  private int status(Fence first) {
    if (first.blocks()) {
      Fence later = pending.stream().filter(each -> !each.blocks()).findFirst().orElse(null);
      if (later == null || driver.status(queue.handle, later.event()) > 0) {
        return Commands.RUNNING;
      }
    }
    return driver.status(queue.handle, first.event());
  }

  private static void report(Fence fence) {
    if (fence.ended() != null) {
      fence.ended().accept(fence.event());
    }
  }

  private void releaseSpent() {
    Handle event = spent;
    if (event != null) {
      spent = null;
      driver.release(event);
    }
  }
}
