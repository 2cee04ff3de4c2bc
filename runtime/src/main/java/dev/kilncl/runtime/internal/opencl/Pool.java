package dev.kilncl.runtime.internal.opencl;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Lends a bounded number of reusable buffers, made on first need. Further borrowers wait. */
abstract class Pool<T> {
  private final Semaphore permits;
  private final Deque<T> idle = new ConcurrentLinkedDeque<>();

  Pool(int capacity) {
    permits = new Semaphore(capacity);
  }

  abstract T create();

  final T borrow() {
    permits.acquireUninterruptibly();
    try {
      T item = idle.pollFirst();
      return item != null ? item : create();
    } catch (RuntimeException | Error e) {
      permits.release();
      throw e;
    }
  }

  final void giveBack(T item) {
    idle.addFirst(item);
    permits.release();
  }

  /** Removes a buffer that is not lent, or returns null. */
  final @Nullable T removeIdle() {
    return idle.pollFirst();
  }
}
