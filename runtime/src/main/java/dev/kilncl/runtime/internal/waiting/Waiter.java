package dev.kilncl.runtime.internal.waiting;

import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.Log;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One wait of one thread. It ends with {@link KilnTimeoutException} at its deadline and with {@link
 * KilnInterruptedException} on an interrupt, and logs what it waits for if that takes long.
 *
 * <p>No thread waits inside a driver, where it could not be interrupted and would pin a virtual
 * thread's carrier. It polls instead: eagerly at first, as a driver's own wait does, and then with
 * naps that are a small part of the time so far. Where naps are coarse, it is eager for longer.
 */
public final class Waiter implements AutoCloseable {
  /** How eagerly to poll. */
  public enum Pace {
    /** For work that needs none of the host's cores. */
    GPU(1_000_000, 50_000_000, 256),
    /** For work that competes with the waiter. */
    CPU(0, 2_000_000, 64);

    private final long spinNanos;
    private final long yieldNanos;
    private final int napDivisor;

    Pace(long spinNanos, long yieldNanos, int napDivisor) {
      this.spinNanos = spinNanos;
      this.yieldNanos = yieldNanos;
      this.napDivisor = napDivisor;
    }
  }

  private static final long LONG_WAIT_NANOS =
      TimeUnit.SECONDS.toNanos(Math.max(1, Long.getLong("kiln.longwait.seconds", 10)));
  private static final long LEAST_NAP_NANOS = 20_000;
  private static final long MOST_NAP_NANOS = 5_000_000;
  private static final int MOST_EAGER = Runtime.getRuntime().availableProcessors();
  private static final AtomicInteger EAGER = new AtomicInteger();

  private final Awaited subject;
  private final Deadline deadline;
  private final Scheduler scheduler;
  private final long start;
  private long logAfter = LONG_WAIT_NANOS;
  private boolean eager;

  public Waiter(Awaited subject, Deadline deadline) {
    this(subject, deadline, Scheduler.SYSTEM);
  }

  Waiter(Awaited subject, Deadline deadline, Scheduler scheduler) {
    this.subject = subject;
    this.deadline = deadline;
    this.scheduler = scheduler;
    start = scheduler.nanoTime();
  }

  /** Waits for a latch to open. */
  public static void await(CountDownLatch latch, Awaited subject, Deadline deadline) {
    Waiter waiter = new Waiter(subject, deadline);
    try {
      while (latch.getCount() > 0) {
        if (latch.await(waiter.nanosToNextCheck(), TimeUnit.NANOSECONDS)) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw waiter.interrupted();
    }
  }

  /** Takes a lock whose holder may be stuck in a driver. */
  public static void lock(ReentrantLock lock, Awaited subject, Deadline deadline) {
    if (lock.tryLock()) {
      return;
    }
    Waiter waiter = new Waiter(subject, deadline);
    try {
      boolean locked;
      do {
        locked = lock.tryLock(waiter.nanosToNextCheck(), TimeUnit.NANOSECONDS);
      } while (!locked);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw waiter.interrupted();
    }
  }

  /** Lets some time pass between two polls. */
  public void pause(Pace pace) {
    long limit = nanosToNextCheck();
    long elapsed = scheduler.nanoTime() - start;
    if (elapsed >= Math.max(pace.yieldNanos, scheduler.tickNanos)) {
      close();
    } else if (!eager && EAGER.get() < MOST_EAGER) {
      EAGER.incrementAndGet();
      eager = true;
    }
    if (!eager) {
      long most = Math.max(MOST_NAP_NANOS, scheduler.tickNanos);
      long nap = Math.max(LEAST_NAP_NANOS, Math.min(elapsed / pace.napDivisor, most));
      scheduler.nap(this, Math.min(nap, limit));
    } else if (elapsed < pace.spinNanos) {
      Thread.onSpinWait();
    } else {
      scheduler.yieldCore();
    }
  }

  @Override
  public void close() {
    if (eager) {
      eager = false;
      EAGER.decrementAndGet();
    }
  }

  /** Throws or logs if either is due, and returns how long it is until the next could be. */
  private long nanosToNextCheck() {
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted();
    }
    long remaining = deadline.remainingNanos();
    if (remaining <= 0) {
      throw new KilnTimeoutException(
          "Timed out after " + deadline + " waiting for " + subject.describeWait());
    }
    long elapsed = scheduler.nanoTime() - start;
    if (elapsed >= logAfter) {
      logAfter = 2 * elapsed;
      Log.warn(
          "The thread \""
              + Thread.currentThread().getName()
              + "\" has waited "
              + TimeUnit.NANOSECONDS.toSeconds(elapsed)
              + " s for "
              + subject.describeWait()
              + ".");
    }
    return Math.min(remaining, logAfter - elapsed);
  }

  private KilnInterruptedException interrupted() {
    return new KilnInterruptedException("Interrupted while waiting for " + subject.describeWait());
  }
}
