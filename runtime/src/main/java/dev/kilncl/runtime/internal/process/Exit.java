package dev.kilncl.runtime.internal.process;

import dev.kilncl.runtime.internal.Daemons;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps drivers from crashing the process as it ends. Nothing is released.
 *
 * <p>A driver's compiler crashes if the C library destroys its static objects while it runs, and
 * PoCL compiles a kernel after it is enqueued. So a shutdown hook waits for builds and open
 * contexts, under a deadline because a kernel may never end. The process then ends through {@link
 * QuickExit} even if they fell idle: another thread may be about to enqueue, and the JVM can stop
 * that thread before it has said so.
 */
public final class Exit {
  /** A context's queues. */
  public interface Drainable {
    /** Waits for the work so far, and returns whether there is none left. */
    boolean drain(Deadline deadline);
  }

  private static final Duration DRAIN_TIME = Duration.ofSeconds(2);
  private static final Duration FLUSH_TIME = Duration.ofMillis(500);
  private static final long NAP_NANOS = 1_000_000;
  private static final Set<Drainable> OPEN = ConcurrentHashMap.newKeySet();
  private static final AtomicInteger AT_WORK = new AtomicInteger();
  private static final AtomicBoolean FLUSHED = new AtomicBoolean();
  private static volatile @Nullable QuickExit quickExit;
  private static volatile @Nullable Runnable lastWord;
  private static volatile boolean begun;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(Daemons.newThread("kiln-exit", new Hook()));
    } catch (IllegalStateException e) {
      begun = true;
    }
  }

  private Exit() {}

  /** To be called, as driver work, before a driver is loaded. Needs JNA. */
  public static void prepare() {
    if (quickExit == null) {
      quickExit = new QuickExit();
    }
    noteDriverWork();
  }

  public static void add(Drainable context) {
    OPEN.add(context);
    noteDriverWork();
  }

  public static void remove(Drainable context) {
    OPEN.remove(context);
  }

  /** Sets a step for when the open contexts have been waited for. */
  public static void afterDraining(Runnable step) {
    lastWord = step;
  }

  public static boolean hasBegun() {
    return begun;
  }

  /** To be called once a driver has been given work that the hook may have missed. */
  public static void noteDriverWork() {
    if (!begun) {
      return;
    }
    QuickExit quick = quickExit;
    if (quick != null) {
      quick.arm();
      if (FLUSHED.compareAndSet(false, true)) {
        attempt(quick::flush, Deadline.after(FLUSH_TIME));
      }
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

  /** Gives a step that may block a thread of its own, and waits for it no longer than given. */
  private static void attempt(Runnable step, Deadline deadline) {
    Thread thread = Daemons.newThread("kiln-drain", step);
    thread.start();
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, deadline.remainingNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void drain(Deadline deadline) {
    // Errands first, since the thread that waits for one may enqueue work when it ends.
    while (AT_WORK.get() > 0 && deadline.remainingNanos() > 0) {
      LockSupport.parkNanos(NAP_NANOS);
    }
    for (Drainable context : OPEN) {
      context.drain(deadline);
    }
  }

  private static final class Hook implements Runnable {
    @Override
    public void run() {
      begun = true;
      if (AT_WORK.get() > 0 || !OPEN.isEmpty()) {
        Deadline deadline = Deadline.after(DRAIN_TIME);
        attempt(() -> drain(deadline), deadline);
        noteDriverWork();
      }
      Runnable step = lastWord;
      if (step != null) {
        attempt(step, Deadline.after(DRAIN_TIME));
      }
    }
  }
}
