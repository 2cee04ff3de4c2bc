package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.waiting.Chore;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Watcher;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** Waits for the work of a context or a queue, and hands the calling thread its faults. */
public final class Finishing {
  private Finishing() {}

  public static void finish(Backend backend, Deadline deadline) {
    backend.enter();
    try {
      settleAll(backend, deadline);
      backend.ledger().throwOwn(Thread.currentThread(), null, 0);
    } finally {
      backend.exit();
    }
  }

  public static void finish(Backend backend, WorkQueue queue, Deadline deadline) {
    backend.enter(queue);
    try {
      long position = queue.mark(deadline);
      settle(backend, queue, position, deadline);
      backend.ledger().throwOwn(Thread.currentThread(), queue, position);
    } finally {
      backend.exit(queue);
    }
  }

  /** Keeps the queue's handle reachable until the end, so that its context is not abandoned. */
  public static CompletableFuture<@Nullable Void> finishAsync(
      Backend backend, WorkQueue queue, Object handle) {
    backend.enter(queue);
    try {
      Promise promise = new Promise(backend, queue, queue.mark(Deadline.NONE), handle);
      Watcher.add(promise);
      return promise.future;
    } catch (RuntimeException | Error e) {
      backend.exit();
      throw e;
    } finally {
      queue.gate.exit();
    }
  }

  static void settleAll(Backend backend, Deadline deadline) {
    List<? extends WorkQueue> queues = backend.queues();
    long[] positions = new long[queues.size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = queues.get(i).mark(deadline);
    }
    for (int i = 0; i < positions.length; i++) {
      settle(backend, queues.get(i), positions[i], deadline);
    }
  }

  private static void settle(Backend backend, WorkQueue queue, long position, Deadline deadline) {
    try {
      backend.settle(queue, position, deadline);
    } catch (KilnTimeoutException | KilnInterruptedException e) {
      queue.giveUp(position);
      throw e;
    }
  }

  /** Stays inside the context until the work is done, so that closing leaves it its faults. */
  private static final class Promise implements Chore {
    /** Runs the application's callbacks. It grows while one of them joins another future. */
    private static final ForkJoinPool CALLBACKS =
        new ForkJoinPool(Math.max(4, Runtime.getRuntime().availableProcessors()));

    final CompletableFuture<@Nullable Void> future = new CompletableFuture<>();
    private final Backend backend;
    private final WorkQueue queue;
    private final long position;
    private final Thread thread = Thread.currentThread();

    private final Object handle;

    Promise(Backend backend, WorkQueue queue, long position, Object handle) {
      this.handle = handle;
      this.backend = backend;
      this.queue = queue;
      this.position = position;
    }

    @Override
    public boolean isDue() {
      return future.isDone() || queue.isAbandoned() || queue.poll(position);
    }

    @Override
    public void run() {
      try {
        conclude();
        CALLBACKS.execute(() -> future.complete(null));
      } catch (RuntimeException | Error e) {
        CALLBACKS.execute(() -> fail(e));
      }
    }

    private void conclude() {
      try {
        if (!future.isDone()) {
          backend.settle(queue, position, Deadline.NONE);
          backend.ledger().throwOwn(thread, queue, position);
        } else if (future.isCompletedExceptionally()) {
          // The application cancelled the future, or timed it out.
          queue.giveUp(position);
        }
      } finally {
        backend.exit();
        Reference.reachabilityFence(handle);
      }
    }

    private void fail(Throwable failure) {
      if (!future.completeExceptionally(failure)) {
        Log.warn("Work failed just as the wait for it was cancelled.", failure);
      }
    }
  }
}
