package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.memory.Ownership;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Waits at exit for the queues of contexts that are still open, and releases nothing.
 *
 * <p>PoCL compiles a kernel after it is enqueued, and crashes if the process exits meanwhile. The
 * wait has a deadline because a kernel may never end.
 */
final class ExitDrain implements Runnable {
  private static final long DEADLINE_SECONDS = 5;
  private static final Set<OpenClBackend> OPEN = ConcurrentHashMap.newKeySet();

  static {
    try {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(null, new ExitDrain(), "kiln-exit", 0, false));
    } catch (IllegalStateException e) {
      System.getLogger("dev.kilncl")
          .log(System.Logger.Level.DEBUG, "The first context was opened during shutdown.", e);
    }
  }

  private ExitDrain() {}

  static void add(OpenClBackend backend) {
    OPEN.add(backend);
  }

  static void remove(OpenClBackend backend) {
    OPEN.remove(backend);
  }

  @Override
  public void run() {
    Ownership.stopCleaning();
    List<Thread> waiters = new ArrayList<>();
    for (OpenClBackend backend : OPEN) {
      Thread waiter = new Thread(() -> drain(backend), "kiln-drain");
      waiter.setDaemon(true);
      waiter.start();
      waiters.add(waiter);
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(DEADLINE_SECONDS);
    try {
      for (Thread waiter : waiters) {
        TimeUnit.NANOSECONDS.timedJoin(waiter, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void drain(OpenClBackend backend) {
    if (backend.tryEnter()) {
      try {
        backend.waitForQueue();
      } catch (KilnException e) {
        System.getLogger("dev.kilncl")
            .log(System.Logger.Level.WARNING, "A queue failed at exit.", e);
      } finally {
        backend.exit();
      }
    }
  }
}
