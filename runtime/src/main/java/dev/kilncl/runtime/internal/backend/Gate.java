package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.waiting.Awaited;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the threads at work in a context or on a queue, so that closing can wait for them. */
final class Gate {
  /** The sign bit of the state. The other bits count the threads inside. */
  private static final int CLOSED = Integer.MIN_VALUE;

  private final AtomicInteger state = new AtomicInteger();
  private final CountDownLatch emptied = new CountDownLatch(1);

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
      emptied.countDown();
    }
  }

  /** Lets nobody else in. Called once. */
  void close() {
    if (state.addAndGet(CLOSED) == CLOSED) {
      emptied.countDown();
    }
  }

  boolean isClosed() {
    return state.get() < 0;
  }

  /** Returns whether the gate is closed and the last thread has left. */
  boolean isDeserted() {
    return state.get() == CLOSED;
  }

  void awaitDeserted(Awaited subject) {
    Waiter.await(emptied, subject, Deadline.NONE);
  }
}
