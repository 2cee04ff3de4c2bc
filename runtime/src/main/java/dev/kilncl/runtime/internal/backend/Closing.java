package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.internal.fault.UnreadFaults;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.DeferredTask;
import dev.kilncl.runtime.internal.waiting.Poller;

/**
 * Closes a context or a queue. Work that somebody has stopped waiting for is abandoned: the memory
 * that it may still use is freed in the background, if the work ever ends.
 */
public final class Closing {
  private Closing() {}

  /**
   * Frees everything, and throws what nobody saw. Called once.
   *
   * @param mayWait false for a thread that other handles depend on
   */
  public static void close(Backend backend, boolean mayWait) {
    backend.gate.close();
    PerContext.forget(backend);
    try {
      if (mayWait && !hasGivenUp(backend) && awaitWork(backend)) {
        dispose(backend);
      } else {
        abandon(backend);
      }
    } catch (RuntimeException | Error e) {
      logFaults(backend);
      throw e;
    }
    backend.ledger().throwAny();
  }

  /** Frees a queue. Its faults stay in the ledger. Called once. */
  public static void close(Backend backend, WorkQueue queue, boolean mayWait) {
    if (!backend.tryEnter()) {
      return;
    }
    queue.gate.close();
    boolean isDone = false;
    try {
      if (mayWait && !queue.hasGivenUp()) {
        queue.gate.awaitDeserted(queue);
        backend.settle(queue, queue.mark(Deadline.NONE), Deadline.NONE);
        backend.dispose(queue);
        isDone = true;
      }
    } catch (KilnInterruptedException e) {
      queue.giveUp(queue.issued());
    } finally {
      backend.exit();
      if (!isDone) {
        Poller.add(new LateQueue(backend, queue));
      }
    }
  }

  private static boolean hasGivenUp(Backend backend) {
    for (WorkQueue queue : backend.queues()) {
      if (queue.hasGivenUp()) {
        return true;
      }
    }
    return backend.hasUnwantedBuild();
  }

  /** Returns false if interrupted. A failure of the driver is thrown once all is freed. */
  private static boolean awaitWork(Backend backend) {
    try {
      backend.gate.awaitDeserted(backend);
      Finishing.settleAll(backend, Deadline.NONE);
      return true;
    } catch (KilnInterruptedException e) {
      return false;
    } catch (RuntimeException | Error e) {
      try {
        dispose(backend);
      } catch (RuntimeException later) {
        e.addSuppressed(later);
      }
      throw e;
    }
  }

  @SuppressWarnings("checkstyle:EmptyCatchBlock")
  private static void dispose(Backend backend) {
    try {
      backend.dispose();
    } catch (KilnInterruptedException e) {
      // The releases go on without this thread, whose interrupt status is still set.
    }
  }

  private static void logFaults(Backend backend) {
    try {
      backend.ledger().throwAny();
    } catch (RuntimeException | Error fault) {
      UnreadFaults.log(fault);
    }
  }

  private static void abandon(Backend backend) {
    for (WorkQueue queue : backend.queues()) {
      queue.abandon();
    }
    Poller.add(new LateContext(backend));
  }

  private record LateContext(Backend backend) implements DeferredTask {
    @Override
    public boolean isDue() {
      return backend.gate.isDeserted() && backend.queues().stream().allMatch(WorkQueue::isIdle);
    }

    @Override
    public void run() {
      backend.gate.awaitDeserted(backend);
      backend.resume();
      try {
        awaitWork(backend);
        backend.dispose();
      } finally {
        logFaults(backend);
      }
    }
  }

  private record LateQueue(Backend backend, WorkQueue queue) implements DeferredTask {
    @Override
    public boolean isDue() {
      return backend.gate.isClosed() || (queue.gate.isDeserted() && queue.isIdle());
    }

    @Override
    public void run() {
      if (backend.tryEnter()) {
        try {
          queue.gate.awaitDeserted(queue);
          backend.settle(queue, queue.mark(Deadline.NONE), Deadline.NONE);
          backend.dispose(queue);
        } finally {
          backend.exit();
        }
      }
    }
  }
}
