package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Closing;
import dev.kilncl.runtime.internal.backend.Finishing;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.memory.Ownership;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * A further in-order queue of a context. Launches on different queues may overlap each other, but
 * those that share elements of an array, one of them writing, run in the order of their calls. Any
 * number of threads may share a queue.
 *
 * <pre>{@code
 * try (DeviceQueue queue = context.newQueue()) {
 *   BlasLauncher.on(queue).saxpy(x.length(), 2f, x, y);
 *   queue.finishAsync().whenComplete((unused, fault) -> report(fault));
 * }
 * }</pre>
 *
 * <p>A queue holds up to 256 commands that have not ended. A launch that finds it full waits for
 * room.
 */
public final class DeviceQueue implements AutoCloseable {
  final ContextCore context;
  final WorkQueue queue;

  private final Ownership ownership;

  DeviceQueue(Home home, WorkQueue queue) {
    context = home.core();
    this.queue = queue;
    Backend backend = context.backend;
    ownership =
        new Ownership(this, dropped -> Closing.close(backend, queue, !dropped), home.scope());
  }

  /**
   * Waits for this queue's work so far. If the calling thread's launches on it faulted and nobody
   * has seen it, throws the first fault, with the others suppressed.
   *
   * @throws KilnInterruptedException if the thread is interrupted while it waits
   */
  public void finish() {
    finish(Deadline.NONE);
  }

  /**
   * Like {@link #finish()}, but for a limited time.
   *
   * @throws KilnTimeoutException naming the running kernel, if the work has not ended by then
   */
  public void finish(Duration timeout) {
    finish(Deadline.after(Objects.requireNonNull(timeout, "timeout")));
  }

  private void finish(Deadline deadline) {
    try {
      Finishing.finish(backend(), queue, deadline);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * Returns a future that completes, on a thread of Kiln's, as {@link #finish()} would return or
   * throw. A fault that it carries still marks its arrays, until {@code get} or {@code join} has
   * ended on it or on a stage made from it. Cancelling it does not stop the work.
   *
   * <p>No later {@code finish} or {@code close} throws that fault. If no wait and no callback ever
   * gets it, it is logged when the future is collected; {@code allOf} hides its waits, so such a
   * fault is thrown and logged. Callbacks may wait for anything. Cancelling, or a timeout or an
   * interrupt in the wait for the future, counts as a wait that has timed out.
   */
  @SuppressWarnings({"exports", "NullAway"}) // A future of Void can hold nothing but null.
  public CompletableFuture<Void> finishAsync() {
    try {
      return Finishing.finishAsync(backend(), queue, this);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns whether this queue, or its context, has been closed. */
  public boolean isClosed() {
    return ownership.isClosed() || context.isClosed();
  }

  /**
   * Waits for the queue's work, unless a wait for it has timed out or was interrupted, and frees
   * the queue. Unseen faults stay with the context. Further calls do nothing.
   */
  @Override
  public void close() {
    ownership.close();
  }

  @Override
  public String toString() {
    return "DeviceQueue on " + context.device;
  }

  Backend backend() {
    if (isClosed()) {
      throw new IllegalStateException(
          context.isClosed() ? "The queue's context is closed" : "The queue is closed");
    }
    return context.backend;
  }
}
