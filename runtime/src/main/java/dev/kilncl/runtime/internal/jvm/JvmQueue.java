package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Poller;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A queue of the JVM device: a daemon thread that starts on demand and ends when idle. */
final class JvmQueue extends WorkQueue {
  private static final int MAX_BACKLOG = 256;

  /**
   * Waking a thread takes longer than the shortest kernels. Of many cores, a waiter takes little.
   */
  private static final long EAGER_NANOS =
      Runtime.getRuntime().availableProcessors() < 8 ? 100_000 : 3_000_000;

  /** How long the thread looks out for another launch before it sleeps. */
  private static final long LINGER_NANOS = 100_000;

  /** From then on, polling costs little beside the work. */
  private static final long MOST_SLEEP_NANOS = 250_000_000;

  /** Nothing wakes a sleeper when its context is closed. */
  private static final long CHECK_NANOS = 5_000_000;

  private final ExecutorService worker = Poller.pool(1, "kiln-jvm-queue");
  private volatile @Nullable String running;
  private final AtomicLong issued = new AtomicLong();
  private final AtomicLong completed = new AtomicLong();
  private final Queue<Sleeper> sleepers = new ConcurrentLinkedQueue<>();

  private static final class Sleeper {
    final Thread thread = Thread.currentThread();
    final long position;

    Sleeper(long position) {
      this.position = position;
    }
  }

  JvmQueue() {
    super(Waiter.Pace.CPU);
  }

  @Override
  public long issued() {
    return issued.get();
  }

  @Override
  public long completed() {
    return completed.get();
  }

  @Override
  public boolean poll(long position) {
    return completed.get() >= position;
  }

  @Override
  public String describeWait() {
    String name = running;
    return (name == null ? "a kernel" : "the kernel " + name) + " on the JVM";
  }

  /** Ends the thread of a queue that takes no more tasks, without its wait for another. */
  void dispose() {
    worker.shutdown();
  }

  /** Waits as {@link #await} does, but leaves the caller's core to the kernels. */
  void sleepUntil(long position, Deadline deadline) {
    if (!poll(position)) {
      Sleeper sleeper = new Sleeper(position);
      sleepers.add(sleeper);
      try {
        sleep(position, Math.min(deadline.remainingNanos(), MOST_SLEEP_NANOS));
      } finally {
        sleepers.remove(sleeper);
      }
    }
    await(position, deadline);
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private void sleep(long position, long nanos) {
    long start = System.nanoTime();
    long elapsed = 0;
    while (elapsed < nanos && !poll(position) && !Thread.currentThread().isInterrupted()) {
      requireNotAbandoned();
      if (elapsed < EAGER_NANOS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(this, Math.min(nanos - elapsed, CHECK_NANOS));
      }
      elapsed = System.nanoTime() - start;
    }
  }

  private void complete() {
    long position = completed.incrementAndGet();
    for (Sleeper sleeper : sleepers) {
      if (sleeper.position <= position) {
        LockSupport.unpark(sleeper.thread);
      }
    }
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private void linger() {
    long end = System.nanoTime() + LINGER_NANOS;
    while (isIdle() && System.nanoTime() - end < 0) {
      Thread.yield();
    }
  }

  void awaitRoom() {
    await(issued.get() - MAX_BACKLOG, Deadline.NONE);
  }

  /** Adds the task at the next position. One thread at a time may call this. */
  void add(String kernelName, Runnable task) {
    if (isIdle()) {
      running = kernelName;
    }
    worker.execute(
        () -> {
          try {
            running = kernelName;
            task.run();
          } finally {
            complete();
          }
          linger();
        });
    issued.incrementAndGet();
  }
}
