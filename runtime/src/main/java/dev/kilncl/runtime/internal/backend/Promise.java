package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.fault.UnreadFaults;
import dev.kilncl.runtime.internal.memory.Ownership;
import dev.kilncl.runtime.internal.waiting.Callbacks;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.DeferredTask;
import dev.kilncl.runtime.internal.waiting.Poller;
import java.lang.ref.Reference;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Completes a future when some work has ended. It stays inside the context until then, so that
 * closing leaves it its faults. Those are logged if the future is dropped and nobody has had them.
 */
final class Promise implements DeferredTask, ObservedFuture.Observer {
  private final Backend backend;
  private final QueuePositions work;
  private final Thread thread = Thread.currentThread();
  private final ObservedFuture<@Nullable Void> future = new ObservedFuture<>(this);
  private @Nullable Object handle;
  private volatile FaultLedger.@Nullable Report report;
  private volatile boolean isDelivered;

  private Promise(Backend backend, QueuePositions work, Object handle) {
    this.backend = backend;
    this.work = work;
    this.handle = handle;
  }

  static CompletableFuture<@Nullable Void> start(
      Backend backend, QueuePositions work, Object handle) {
    Promise promise = new Promise(backend, work, handle);
    backend.enter();
    try {
      Poller.add(promise);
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
            log(failure);
          }
        });
  }

  /** For work that failed just as the wait for it was cancelled. */
  private void log(Throwable failure) {
    FaultLedger.Report carried = report;
    if (carried == null) {
      UnreadFaults.log(failure);
    } else {
      carried.log();
    }
  }

  private @Nullable Throwable conclude() {
    try {
      if (future.isDone()) {
        return null;
      }
      work.settle(backend, Deadline.NONE);
      FaultLedger.Report found = backend.ledger().report(thread, work::position);
      if (found == null) {
        return null;
      }
      report = found;
      Ownership.ofInternal(this, dropped -> found.log());
      return found.exception();
    } catch (RuntimeException | Error e) {
      return e;
    } finally {
      backend.exit();
      Reference.reachabilityFence(handle);
      handle = null;
    }
  }

  @Override
  public void gaveUp() {
    work.giveUp();
  }

  /** A stage may have ended for a reason of its own, such as a timeout. */
  @Override
  public void waited(@Nullable Throwable failure) {
    FaultLedger.Report carried = report;
    if (carried != null && (isDelivered || carries(failure, carried))) {
      carried.acknowledge();
    }
  }

  @Override
  public void calledBack(Throwable failure) {
    FaultLedger.Report carried = report;
    if (carried != null && carries(failure, carried)) {
      isDelivered = true;
      carried.noteDelivered();
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean carries(@Nullable Throwable failure, FaultLedger.Report report) {
    Throwable fault = report.exception();
    return failure != null && (failure == fault || failure.getCause() == fault);
  }
}
