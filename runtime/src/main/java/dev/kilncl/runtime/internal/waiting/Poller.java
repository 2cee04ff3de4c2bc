package dev.kilncl.runtime.internal.waiting;

import dev.kilncl.runtime.internal.Daemons;
import dev.kilncl.runtime.internal.Log;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Polls tasks on one daemon thread, and runs them on a few others. All end when idle. */
public final class Poller {
  private static final int WORKERS = 4;
  private static final long LEAST_NAP_NANOS = 20_000;
  private static final long MOST_NAP_NANOS = 20_000_000;
  private static final int NAP_DIVISOR = 64;

  private static final ConcurrentLinkedQueue<DeferredTask> TASKS = new ConcurrentLinkedQueue<>();
  private static final AtomicBoolean WATCHING = new AtomicBoolean();
  private static final Executor POLLER = pool(1, "kiln-poller");
  private static final Executor RUNNERS = pool(WORKERS, "kiln-task");

  private static volatile long lastAdded;
  private static volatile @Nullable Thread poller;

  private Poller() {}

  public static void add(DeferredTask task) {
    lastAdded = System.nanoTime();
    TASKS.add(task);
    if (WATCHING.compareAndSet(false, true)) {
      try {
        POLLER.execute(Poller::watch);
      } catch (RuntimeException | Error e) {
        WATCHING.set(false);
        TASKS.remove(task);
        throw e;
      }
    } else {
      LockSupport.unpark(poller);
    }
  }

  /** Runs a task that needs no condition. */
  public static void soon(Runnable task) {
    RUNNERS.execute(() -> run(task));
  }

  /** Makes a pool of daemon threads that start on demand and end when idle. */
  public static ExecutorService pool(int threads, String name) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> Daemons.newThread(name, task));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private static void watch() {
    poller = Thread.currentThread();
    do {
      try {
        while (!TASKS.isEmpty()) {
          long start = System.nanoTime();
          TASKS.removeIf(Poller::startIfDue);
          long now = System.nanoTime();
          long nap = Math.min((now - lastAdded) / NAP_DIVISOR, MOST_NAP_NANOS);
          Scheduler.SYSTEM.nap(TASKS, Math.max(Math.max(nap, now - start), LEAST_NAP_NANOS));
        }
      } finally {
        WATCHING.set(false);
      }
    } while (!TASKS.isEmpty() && WATCHING.compareAndSet(false, true));
  }

  /** A task whose question fails is run: it then meets the failure where it can report it. */
  private static boolean startIfDue(DeferredTask task) {
    boolean due;
    try {
      due = task.isDue();
    } catch (RuntimeException e) {
      due = true;
    }
    if (due) {
      soon(task);
    }
    return due;
  }

  private static void run(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      Log.warn("Work that nobody waited for has failed.", e);
    }
  }
}
