package dev.kilncl.runtime.internal.jvm;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Calls threads of the common pool to a job. One that has helped stays awake for a moment, since
 * launches often follow each other, and waking a thread takes as long as a short one.
 */
final class Helpers {
  private static final long LINGER_NANOS = 100_000;

  /** Each thread wakes a few others, which takes less long than one waking them all. */
  private static final int CALLS = 3;

  private static final AtomicInteger LINGERING = new AtomicInteger();
  private static final AtomicInteger ROUND = new AtomicInteger();

  private final Runnable job;
  private final AtomicInteger uncalled = new AtomicInteger();

  Helpers(Runnable job) {
    this.job = job;
  }

  /** Begins to call so many threads. Each that comes calls {@link #callMore}. */
  void call(int count) {
    uncalled.set(count);
    callSome(Math.max(CALLS, LINGERING.get()));
    ROUND.incrementAndGet();
  }

  void callMore() {
    callSome(CALLS);
  }

  private void callSome(int count) {
    try {
      for (int i = 0; i < count && uncalled.getAndDecrement() > 0; i++) {
        ForkJoinPool.commonPool().execute(job);
      }
    } catch (RejectedExecutionException | OutOfMemoryError e) {
      // Those who are at work take all tasks.
    }
  }

  /** Returns to the pool as soon as the next job is in it, or after a moment. */
  @SuppressWarnings("ThreadPriorityCheck")
  static void linger() {
    int round = ROUND.get();
    long end = System.nanoTime() + LINGER_NANOS;
    LINGERING.incrementAndGet();
    while (ROUND.get() == round && System.nanoTime() - end < 0) {
      Thread.yield();
    }
    LINGERING.decrementAndGet();
  }
}
