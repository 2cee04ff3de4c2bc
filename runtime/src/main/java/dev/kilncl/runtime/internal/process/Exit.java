package dev.kilncl.runtime.internal.process;

import dev.kilncl.runtime.internal.Daemons;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What Kiln does as the process ends. It waits for the open contexts, prints its reports, and
 * releases nothing.
 *
 * <p>A driver crashes if the C library destroys its static objects while it is at work. So where a
 * driver is in use, all this comes {@linkplain AfterHooks after the application's hooks}, which may
 * still launch kernels, and brings the driver to {@linkplain Quiescence rest}. Only if that fails
 * does the process end through {@link QuickExit}.
 */
public final class Exit {
  /** An open context. */
  public interface Drainable {
    /** Waits for the work so far, and learns the faults of what has ended by the deadline. */
    void drain(Deadline deadline);
  }

  /** A kernel may never end. */
  static final Duration DRAIN_TIME = Duration.ofSeconds(2);

  /** Only a driver that blocks its caller makes a step take this long. */
  private static final Duration STEP_TIME = Quiescence.PATIENCE.plusSeconds(10);

  private static final Duration FLUSH_TIME = Duration.ofMillis(500);

  private static final String SKIPPED =
      "Kiln: an OpenCL driver is still at work, so the process ends without the exit handlers of native libraries.";

  private static final Set<Drainable> OPEN = ConcurrentHashMap.newKeySet();

  /** Guards itself, and the next field. */
  private static final Queue<Runnable> REPORTS = new ArrayDeque<>();

  private static int reportingsToCome = 1;
  private static volatile @Nullable QuickExit quickExit;
  private static volatile boolean begun;
  private static boolean isGuarded;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(Daemons.newThread("kiln-exit", new Hook()));
    } catch (IllegalStateException e) {
      begun = true;
      reportingsToCome = 0;
    }
  }

  private Exit() {}

  /** To be called before a driver is loaded. Needs JNA. */
  public static void prepare() {
    if (quickExit == null) {
      quickExit = new QuickExit();
    }
  }

  public static void add(Drainable context) {
    OPEN.add(context);
  }

  public static void remove(Drainable context) {
    OPEN.remove(context);
  }

  /** Adds a step for when the open contexts have been waited for, unless it is too late. */
  public static boolean afterDraining(Runnable report) {
    synchronized (REPORTS) {
      return reportingsToCome > 0 && REPORTS.add(report);
    }
  }

  public static boolean hasBegun() {
    return begun;
  }

  /** To be called when a driver has come into use, which the hook may have missed. */
  static void noteDriverUse() {
    if (begun && !guard()) {
      drain();
      skipExitHandlers();
      report();
    }
  }

  /** Returns false, once, if {@link #stopDrivers} cannot be arranged. */
  private static synchronized boolean guard() {
    if (isGuarded) {
      return true;
    }
    isGuarded = true;
    synchronized (REPORTS) {
      reportingsToCome++;
    }
    return attempt(Exit::stopDriversLater, STEP_TIME);
  }

  private static boolean stopDriversLater() {
    try {
      return AfterHooks.add(Exit::stopDrivers);
    } catch (IllegalStateException tooLate) {
      return Quiescence.waitForEver();
    }
  }

  private static void stopDrivers() {
    if (!attempt(() -> Quiescence.reach(Exit::drainHere), STEP_TIME)) {
      skipExitHandlers();
    }
    report();
  }

  private static void drain() {
    attempt(
        () -> {
          drainHere();
          return true;
        },
        DRAIN_TIME.multipliedBy(2));
  }

  private static void drainHere() {
    Deadline deadline = Deadline.after(DRAIN_TIME);
    for (Drainable context : OPEN) {
      context.drain(deadline);
    }
  }

  private static void skipExitHandlers() {
    QuickExit quick = quickExit;
    if (quick != null && quick.arm()) {
      attempt(quick::flush, FLUSH_TIME);
      afterDraining(() -> System.err.println(SKIPPED));
    }
  }

  /** Prints the reports, unless a later step will. */
  private static void report() {
    synchronized (REPORTS) {
      if (--reportingsToCome > 0 || REPORTS.isEmpty()) {
        return;
      }
    }
    attempt(
        () -> {
          for (Runnable report = nextReport(); report != null; report = nextReport()) {
            report.run();
          }
          return true;
        },
        DRAIN_TIME);
  }

  private static @Nullable Runnable nextReport() {
    synchronized (REPORTS) {
      return REPORTS.poll();
    }
  }

  /** Gives a step that may block a thread of its own. Returns false unless it succeeds in time. */
  private static boolean attempt(BooleanSupplier step, Duration time) {
    FutureTask<Boolean> task = new FutureTask<>(step::getAsBoolean);
    Daemons.newThread("kiln-exit", task).start();
    Deadline deadline = Deadline.after(time);
    boolean isInterrupted = false;
    try {
      while (true) {
        try {
          return task.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          isInterrupted = true;
        }
      }
    } catch (ExecutionException | TimeoutException e) {
      return false;
    } finally {
      if (isInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static final class Hook implements Runnable {
    @Override
    public void run() {
      begun = true;
      if (Quiescence.isDriverInUse()) {
        noteDriverUse();
      } else if (!OPEN.isEmpty()) {
        drain();
      }
      report();
    }
  }
}
