package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.waiting.Callbacks;
import dev.kilncl.runtime.internal.waiting.Chore;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Watcher;
import java.lang.ref.Reference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Completes a future when some work has ended. It stays inside the context until then, so that
 * closing leaves it its faults.
 */
final class Promise implements Chore {
  private final Backend backend;
  private final Milestone work;
  private final Thread thread = Thread.currentThread();
  private final Stage<@Nullable Void> future = new Stage<>();
  private @Nullable Object handle;
  private volatile FaultLedger.@Nullable Report report;

  private Promise(Backend backend, Milestone work, Object handle) {
    this.backend = backend;
    this.work = work;
    this.handle = handle;
  }

  static CompletableFuture<@Nullable Void> start(Backend backend, Milestone work, Object handle) {
    Promise promise = new Promise(backend, work, handle);
    backend.enter();
    try {
      Watcher.add(promise);
    } catch (RuntimeException | Error e) {
      backend.exit();
      throw e;
    }
    return promise.future;
  }

  @Override
  public boolean isDue() {
    return future.isDone() || work.isDue();
  }

  @Override
  @SuppressWarnings("NullAway") // A future of Void can hold nothing but null.
  public void run() {
    Throwable failure = conclude();
    Callbacks.execute(
        () -> {
          if (failure == null) {
            future.complete(null);
          } else if (!future.completeExceptionally(failure)) {
            Log.warn("Work failed just as the wait for it was cancelled.", failure);
          }
        });
  }

  private @Nullable Throwable conclude() {
    try {
      if (future.isDone()) {
        return null;
      }
      work.settle(backend, Deadline.NONE);
      FaultLedger.Report found = backend.ledger().report(thread, work::position);
      report = found;
      return found == null ? null : found.exception();
    } catch (RuntimeException | Error e) {
      return e;
    } finally {
      backend.exit();
      Reference.reachabilityFence(handle);
      handle = null;
    }
  }

  /** The future, and each stage made from it, tells how the application's wait for it ended. */
  private final class Stage<T extends @Nullable Object> extends CompletableFuture<T> {
    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
      return new Stage<>();
    }

    @Override
    public boolean complete(T value) {
      work.giveUp();
      return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
      work.giveUp();
      return super.completeExceptionally(failure);
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
      work.giveUp();
      return super.cancel(mayInterrupt);
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
      try {
        return super.get();
      } finally {
        endWait();
      }
    }

    @Override
    public T get(long timeout, TimeUnit unit)
        throws InterruptedException, ExecutionException, TimeoutException {
      try {
        return super.get(timeout, unit);
      } finally {
        endWait();
      }
    }

    @Override
    public T join() {
      try {
        return super.join();
      } finally {
        endWait();
      }
    }

    private void endWait() {
      FaultLedger.Report carried = report;
      if (!isDone()) {
        work.giveUp();
      } else if (carried != null && future.isDone() && !future.isCancelled()) {
        carried.acknowledge();
      }
    }
  }
}
