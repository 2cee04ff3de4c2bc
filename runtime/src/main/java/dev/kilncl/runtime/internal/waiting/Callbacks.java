package dev.kilncl.runtime.internal.waiting;

import dev.kilncl.runtime.internal.Daemons;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs the application's code on a few daemon threads. That code may wait for anything, so while
 * tasks stand still, further threads are started for them.
 */
public final class Callbacks {
  private static final int THREADS = 4;
  private static final long PATIENCE_NANOS = 20_000_000;
  private static final String NAME = "kiln-callback";

  private static final Executor POOL = Poller.pool(THREADS, NAME);
  private static final Queue<Runnable> WAITING = new ConcurrentLinkedQueue<>();
  private static final AtomicInteger DRAINING = new AtomicInteger();
  private static final AtomicBoolean WATCHED = new AtomicBoolean();
  private static volatile long lastMoved;

  private Callbacks() {}

  public static void execute(Runnable task) {
    WAITING.add(task);
    if (DRAINING.get() < THREADS) {
      POOL.execute(Callbacks::drain);
    }
    watch();
  }

  private static void watch() {
    if (!WAITING.isEmpty() && WATCHED.compareAndSet(false, true)) {
      lastMoved = System.nanoTime();
      Poller.add(new Standstill());
    }
  }

  private static void drain() {
    DRAINING.incrementAndGet();
    try {
      for (Runnable task = WAITING.poll(); task != null; task = WAITING.poll()) {
        lastMoved = System.nanoTime();
        task.run();
      }
    } finally {
      DRAINING.decrementAndGet();
    }
  }

  private static final class Standstill implements DeferredTask {
    @Override
    public boolean isDue() {
      return WAITING.isEmpty() || System.nanoTime() - lastMoved > PATIENCE_NANOS;
    }

    @Override
    public void run() {
      WATCHED.set(false);
      if (!WAITING.isEmpty()) {
        Daemons.newThread(NAME, Callbacks::drain).start();
        watch();
      }
    }
  }
}
