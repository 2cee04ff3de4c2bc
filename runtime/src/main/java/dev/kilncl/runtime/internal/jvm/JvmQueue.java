package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import dev.kilncl.runtime.internal.waiting.Watcher;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A queue of the JVM device: a daemon thread that starts on demand and ends when idle. */
final class JvmQueue extends WorkQueue {
  private static final int MAX_BACKLOG = 256;

  private final ExecutorService worker = Watcher.pool(1, "kiln-jvm-queue");
  private volatile @Nullable String running;
  private final AtomicLong issued = new AtomicLong();
  private final AtomicLong completed = new AtomicLong();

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
            completed.incrementAndGet();
          }
        });
    issued.incrementAndGet();
  }
}
