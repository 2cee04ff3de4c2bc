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
import java.util.concurrent.atomic.AtomicBoolean;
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

  /** What a step may take beyond its waits. Only a driver that blocks its caller needs it all. */
  private static final Duration GRACE_TIME = Duration.ofSeconds(8);

  /** Calling native code waits while a driver's library is being loaded. */
  private static final Duration LINKING_TIME = Quiescence.PATIENCE;

  private static final Duration HALT_TIME = Duration.ofMillis(100);
  private static final Duration FLUSH_TIME = Duration.ofMillis(500);

  private static final String SKIPPED =
      "Kiln: an OpenCL driver is still at work, so the process ends without the exit handlers of native libraries.";

  private static final Set<Drainable> OPEN = ConcurrentHashMap.newKeySet();

  /** Guards itself, and the next two fields. */
  private static final Queue<Runnable> REPORTS = new ArrayDeque<>();

  private static boolean isHookToCome = true;
  private static boolean isLastStepToCome;

  private static final AtomicBoolean STOPPING = new AtomicBoolean();
  private static volatile @Nullable QuickExit quickExit;
  private static volatile boolean begun;
  private static volatile @Nullable VmDeath vmDeath;

  // Guarded by the class.
  private static boolean hasAskedForSlot;
  private static boolean hasSlot;
  private static boolean isDriverInUse;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(Daemons.newThread("kiln-exit", new Hook()));
    } catch (IllegalStateException e) {
      begun = true;
      isHookToCome = false;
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
      return (isHookToCome || isLastStepToCome) && REPORTS.add(report);
    }
  }

  /** Once exit has begun, adds a step for when all hooks have ended, if that can be. Loads JNA. */
  public static boolean afterHooks(Runnable report) {
    if (!begun || STOPPING.get() || !takeSlot()) {
      return false;
    }
    synchronized (REPORTS) {
      return isLastStepToCome && REPORTS.add(report);
    }
  }

  public static boolean hasBegun() {
    return begun;
  }

  /** To be called when a driver has come into use, which the hook may have missed. */
  static void noteDriverUse() {
    if (begun && !guardDrivers()) {
      drain();
      skipExitHandlers();
    }
  }

  /** Returns false, once, if nothing can be arranged for after the hooks. */
  private static synchronized boolean guardDrivers() {
    if (isDriverInUse) {
      return true;
    }
    isDriverInUse = true;
    // With a slot, the event comes first only if a hook halts the JVM, and so wants no waiting.
    Duration patience = takeSlot() ? HALT_TIME : Quiescence.PATIENCE;
    if (attempt(
        () -> (vmDeath = VmDeath.watch(() -> stopDrivers(patience))) != null, LINKING_TIME)) {
      expectLastStep();
    }
    return hasSlot || vmDeath != null;
  }

  private static synchronized boolean takeSlot() {
    if (!hasAskedForSlot) {
      hasAskedForSlot = true;
      hasSlot = attempt(Exit::askForSlot, LINKING_TIME);
      if (hasSlot) {
        expectLastStep();
      }
    }
    return hasSlot;
  }

  private static boolean askForSlot() {
    try {
      return AfterHooks.add(() -> stopDrivers(Quiescence.PATIENCE));
    } catch (IllegalStateException tooLate) {
      return Quiescence.waitForEver();
    }
  }

  private static void expectLastStep() {
    synchronized (REPORTS) {
      isLastStepToCome = true;
    }
  }

  /** The last step. A halt may call it again while it waits. */
  private static void stopDrivers(Duration patience) {
    if (STOPPING.getAndSet(true)
        || !attempt(() -> Quiescence.reach(Exit::drain, patience), patience.plus(GRACE_TIME))) {
      skipExitHandlers();
    }
    VmDeath death = vmDeath;
    if (death != null) {
      death.enable(false);
    }
    synchronized (REPORTS) {
      isHookToCome = false;
      isLastStepToCome = false;
    }
    report();
  }

  private static void drain() {
    attempt(
        () -> {
          drain(Deadline.after(DRAIN_TIME));
          return true;
        },
        DRAIN_TIME.plus(GRACE_TIME));
  }

  private static void drain(Deadline deadline) {
    for (Drainable context : OPEN) {
      context.drain(deadline);
    }
  }

  private static void skipExitHandlers() {
    QuickExit quick = quickExit;
    if (quick != null && quick.arm()) {
      attempt(quick::flush, FLUSH_TIME);
      synchronized (REPORTS) {
        REPORTS.add(() -> System.err.println(SKIPPED));
      }
    }
  }

  /** Prints the reports, unless a later step will. */
  private static void report() {
    synchronized (REPORTS) {
      if (isLastStepToCome || REPORTS.isEmpty()) {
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
        GRACE_TIME);
  }

  private static @Nullable Runnable nextReport() {
    synchronized (REPORTS) {
      return isLastStepToCome ? null : REPORTS.poll();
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
      synchronized (REPORTS) {
        isHookToCome = false;
      }
      report();
    }
  }
}
