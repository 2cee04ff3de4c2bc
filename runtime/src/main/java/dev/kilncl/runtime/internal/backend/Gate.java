package dev.kilncl.runtime.internal.backend;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the threads at work in a context, so that closing can wait for them. */
final class Gate {
  /** The sign bit of the state. The other bits count the threads inside. */
  private static final int CLOSED = Integer.MIN_VALUE;

  private final AtomicInteger state = new AtomicInteger();
  private final Semaphore emptied = new Semaphore(0);

  boolean tryEnter() {
    int seen = state.get();
    while (seen >= 0) {
      int witness = state.compareAndExchange(seen, seen + 1);
      if (witness == seen) {
        return true;
      }
      seen = witness;
    }
    return false;
  }

  void exit() {
    if (state.decrementAndGet() == CLOSED) {
      emptied.release();
    }
  }

  /** Lets nobody else in, and waits for those inside. Called once. */
  void closeAndWait() {
    if (state.addAndGet(CLOSED) != CLOSED) {
      emptied.acquireUninterruptibly();
    }
  }
}
