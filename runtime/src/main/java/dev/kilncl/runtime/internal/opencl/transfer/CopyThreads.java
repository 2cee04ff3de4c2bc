package dev.kilncl.runtime.internal.opencl.transfer;

import dev.kilncl.runtime.internal.Daemons;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The process's daemon threads for {@link HostCopy copies}, since one core fills only a fraction of
 * a GPU's bus. They never call a driver or a user's class, and no copy depends on their coming.
 */
final class CopyThreads {
  /** The thread that transfers takes a core too. */
  private static final int MOST = Math.min(Runtime.getRuntime().availableProcessors() - 1, 15);

  /** Longer than the gaps within a transfer: waking a thread costs more than a slice. */
  private static final long LINGER_NANOS = 200_000;

  private static final long IDLE_SECONDS = 2;

  private static final Queue<HostCopy> OFFERED = new ConcurrentLinkedQueue<>();
  private static final AtomicInteger AT_WORK = new AtomicInteger();
  private static final Runnable SHIFT = CopyThreads::work;
  private static final ThreadPoolExecutor THREADS = newThreads();

  private CopyThreads() {}

  static void offer(HostCopy copy) {
    OFFERED.add(copy);
    recruit();
  }

  static void withdraw(HostCopy copy) {
    OFFERED.remove(copy);
  }

  private static ThreadPoolExecutor newThreads() {
    int size = Math.max(MOST, 1);
    ThreadPoolExecutor threads =
        new ThreadPoolExecutor(
            size,
            size,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> Daemons.newThread("kiln-copier", task));
    threads.allowCoreThreadTimeOut(true);
    return threads;
  }

  /** Calls one more thread, which calls others while there is work for them. */
  private static void recruit() {
    int atWork = AT_WORK.get();
    if (atWork < MOST && AT_WORK.compareAndSet(atWork, atWork + 1)) {
      try {
        THREADS.execute(SHIFT);
      } catch (OutOfMemoryError e) {
        // The system has no thread to spare.
        AT_WORK.decrementAndGet();
      }
    }
  }

  private static void work() {
    try {
      long lastBusy = System.nanoTime();
      do {
        HostCopy copy = OFFERED.peek();
        if (copy == null) {
          Thread.onSpinWait();
        } else if (copy.hasSlices()) {
          recruit();
          copy.help();
          lastBusy = System.nanoTime();
        } else {
          OFFERED.remove(copy);
        }
      } while (!OFFERED.isEmpty() || System.nanoTime() - lastBusy < LINGER_NANOS);
    } finally {
      AT_WORK.decrementAndGet();
    }
  }
}
