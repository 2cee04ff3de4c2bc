package dev.kilncl.runtime.internal.process;

import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Errand;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps drivers from crashing the process as it ends. Nothing is released.
 *
 * <p>A driver's compiler crashes if the C library destroys its static objects while it runs, and
 * PoCL compiles a kernel after it is enqueued. So a shutdown hook waits for open contexts, under a
 * deadline because a kernel may never end. If a driver may still be at work, the process ends
 * through {@link QuickExit}.
 */
public final class Exit {
  /** A context's queues. */
  public interface Drainable {
    /** Waits for the work so far, and returns whether there is none left. */
    boolean drain(Deadline deadline);
  }

  private static final Duration DRAIN_TIME = Duration.ofSeconds(2);
  private static final Set<Drainable> OPEN = ConcurrentHashMap.newKeySet();
  private static final AtomicInteger AT_WORK = new AtomicInteger();
  private static volatile boolean begun;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(Errand.newThread("kiln-exit", new Hook()));
    } catch (IllegalStateException e) {
      begun = true;
    }
  }

  private Exit() {}

  public static void add(Drainable context) {
    OPEN.add(context);
  }

  public static void remove(Drainable context) {
    OPEN.remove(context);
  }

  public static boolean hasBegun() {
    return begun;
  }

  /** To be called once a driver has been given work that the hook may have missed. */
  public static void noteDriverWork() {
    if (begun) {
      QuickExit.arm();
    }
  }

  /** Starts a stretch in which a thread of Kiln's own is inside a driver. */
  public static void beginDriverWork() {
    AT_WORK.incrementAndGet();
    noteDriverWork();
  }

  public static void endDriverWork() {
    AT_WORK.decrementAndGet();
  }

  private static final class Hook implements Runnable {
    @Override
    public void run() {
      begun = true;
      if (!drainAll() || AT_WORK.get() > 0) {
        QuickExit.arm();
      }
    }

    /** On another thread, since even asking a driver for its state may block. */
    private static boolean drainAll() {
      if (OPEN.isEmpty()) {
        return true;
      }
      Deadline deadline = Deadline.after(DRAIN_TIME);
      FutureTask<Boolean> task =
          new FutureTask<>(
              () -> OPEN.stream().filter(context -> !context.drain(deadline)).count() == 0);
      Errand.newThread("kiln-drain", task).start();
      try {
        return task.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
      } catch (ExecutionException | TimeoutException | InterruptedException e) {
        return false;
      }
    }
  }
}
