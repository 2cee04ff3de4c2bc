package dev.kilncl.runtime.internal.jvm;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Calls threads of the common pool to a job. A busy pool may take them long after the job has
 * ended, so its tasks refer to no job, and are few: each serves whichever jobs are calling then.
 */
final class Helpers {
  /** Launches often follow each other, and waking a thread takes as long as a short one. */
  private static final long LINGER_NANOS = 100_000;

  /** Each thread wakes a few others, which takes less long than one waking them all. */
  private static final int CALLS = 3;

  private static final int MOST_POSTED = Runtime.getRuntime().availableProcessors();

  private static final Queue<Helpers> CALLING = new ConcurrentLinkedQueue<>();
  private static final Runnable TASK = Helpers::serve;
  private static final AtomicInteger POSTED = new AtomicInteger();
  private static final AtomicInteger LINGERING = new AtomicInteger();
  private static final AtomicInteger ROUND = new AtomicInteger();

  private final Runnable job;
  private final AtomicInteger seats = new AtomicInteger();

  Helpers(Runnable job) {
    this.job = job;
  }

  /** Calls for so many threads, until {@link #dismiss}. */
  void call(int count) {
    seats.set(count);
    CALLING.add(this);
    post(Math.min(count, Math.max(CALLS, LINGERING.get())));
    ROUND.incrementAndGet();
  }

  void dismiss() {
    CALLING.remove(this);
  }

  private static void post(int count) {
    for (int i = 0; i < count; i++) {
      if (POSTED.incrementAndGet() > MOST_POSTED || !tryPost()) {
        POSTED.decrementAndGet();
        return;
      }
    }
  }

  private static boolean tryPost() {
    try {
      ForkJoinPool.commonPool().execute(TASK);
      return true;
    } catch (RejectedExecutionException | OutOfMemoryError e) {
      // Those who are at work do it all.
      return false;
    }
  }

  private static void serve() {
    POSTED.decrementAndGet();
    boolean hasHelped = false;
    for (Helpers caller : CALLING) {
      int left = caller.seats.decrementAndGet();
      if (left >= 0) {
        post(Math.min(CALLS, left - POSTED.get()));
        caller.job.run();
        hasHelped = true;
      }
    }
    if (hasHelped) {
      linger();
    }
  }

  /** Returns to the pool as soon as the next job has called, or after a moment. */
  @SuppressWarnings("ThreadPriorityCheck")
  private static void linger() {
    int round = ROUND.get();
    long end = System.nanoTime() + LINGER_NANOS;
    LINGERING.incrementAndGet();
    while (ROUND.get() == round && System.nanoTime() - end < 0) {
      Thread.yield();
    }
    LINGERING.decrementAndGet();
  }
}
