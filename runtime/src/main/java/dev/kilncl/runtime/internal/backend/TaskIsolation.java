package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Lets unrelated tasks come and go in a context that outlives them, so that none inherits another's
 * fault, a failed device or a kernel that never ends. Faults are due to threads, and a pool gives
 * one thread many tasks.
 */
public final class TaskIsolation {
  /** A cancelled task's kernels mostly end within this, which spares a new context its builds. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  /** The work that was pending when a thread left without waiting. */
  private record Leftover(Thread thread, QueuePositions work) {}

  private final Backend backend;
  private final Queue<Leftover> leftovers = new ConcurrentLinkedQueue<>();
  private volatile boolean hasFailed;

  public TaskIsolation(Backend backend) {
    this.backend = backend;
  }

  /** Returns whether the context is fit for a further task. For one thread at a time. */
  public boolean admits() {
    try (Waiter waiter = new Waiter(backend, Deadline.after(PATIENCE))) {
      while (!hasFailed && hasGivenUp()) {
        waiter.pause(Waiter.Pace.CPU);
      }
      for (Leftover next = leftovers.peek(); next != null; next = leftovers.peek()) {
        disown(next);
        leftovers.remove();
      }
      backend.mainQueue().requireSound();
      return !hasFailed;
    } catch (KilnInterruptedException e) {
      throw e;
    } catch (KilnException e) {
      return false;
    }
  }

  /**
   * Ends the calling thread's task: waits for the work so far, unless somebody stops waiting for
   * it, and throws the thread's faults. Those of threads that have ended are logged.
   */
  public void leave() {
    QueuePositions work = new QueuePositions(backend.queues(), Deadline.NONE);
    if (!settle(work)) {
      work.giveUp();
      leftovers.add(new Leftover(Thread.currentThread(), work));
    }
    if (!backend.ledger().isEmpty()) {
      backend.ledger().logOrphans();
      backend.ledger().throwOwn();
    }
  }

  private boolean settle(QueuePositions work) {
    try (Waiter waiter = new Waiter(backend, Deadline.NONE)) {
      while (!work.isDue()) {
        if (hasGivenUp()) {
          return false;
        }
        waiter.pause(Waiter.Pace.CPU);
      }
      work.settle(backend, Deadline.NONE);
      return true;
    } catch (KilnInterruptedException e) {
      return false;
    } catch (KilnException e) {
      hasFailed = true;
      throw e;
    }
  }

  /**
   * Keeps a fault from its thread's next task. It still marks its arrays.
   *
   * @throws KilnTimeoutException if the work does not end
   */
  private void disown(Leftover leftover) {
    leftover.work.settle(backend, Deadline.after(PATIENCE));
    FaultLedger.Report report = backend.ledger().report(leftover.thread, leftover.work::position);
    if (report != null) {
      report.log();
    }
  }

  private boolean hasGivenUp() {
    for (WorkQueue queue : backend.queues()) {
      if (queue.hasGivenUp()) {
        return true;
      }
    }
    return false;
  }
}
