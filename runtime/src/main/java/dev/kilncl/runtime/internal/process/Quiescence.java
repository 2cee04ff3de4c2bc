package dev.kilncl.runtime.internal.process;

import dev.kilncl.runtime.internal.waiting.Deadline;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Brings the drivers to rest at the very end of the process, so that the exit handlers of native
 * libraries can run, theirs among them. Daemon threads that come to a driver after that wait for
 * ever, as they would for the JVM a moment later.
 */
public final class Quiescence {
  /** A context that a driver has. */
  public interface Context {
    /** Keeps other threads from giving it commands, for good. Returns false at the deadline. */
    boolean suspend(Deadline deadline);

    /** Returns whether the driver has work that must end first, and is worth waiting for. */
    boolean isBusy();

    /** Ends all calls on a suspended context, and returns whether its driver can now exit. */
    boolean stop(Deadline deadline);
  }

  /** A kind of call on a driver that no context's lock covers. */
  public static final class Call {
    /** Starting a driver or a context, or a build: it may take seconds, but it ends. */
    public static final Call LONG = new Call();

    /** Any other, which is slow only if it waits for a kernel. */
    public static final Call BRIEF = new Call();

    private final AtomicInteger inProgress = new AtomicInteger();

    private Call() {}

    /** Starts a call, which the caller ends in a finally block. */
    public void begin() {
      inProgress.incrementAndGet();
      Thread only = soleCaller;
      if (only != null && !only.equals(Thread.currentThread())) {
        end();
        waitForEver();
      }
      Exit.noteDriverUse();
    }

    public void end() {
      inProgress.decrementAndGet();
    }

    private boolean isInProgress() {
      return inProgress.get() > 0;
    }
  }

  static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final long NAP_NANOS = 1_000_000;
  private static final Set<Context> OPEN = ConcurrentHashMap.newKeySet();

  private static volatile boolean isReached;
  private static volatile @Nullable Thread soleCaller;

  private Quiescence() {}

  /** Adds a context that has had no command yet. */
  public static void add(Context context) {
    OPEN.add(context);
    if (isReached) {
      waitForEver();
    }
    Exit.noteDriverUse();
  }

  public static void remove(Context context) {
    OPEN.remove(context);
  }

  static boolean isDriverInUse() {
    return !OPEN.isEmpty() || Call.LONG.isInProgress() || Call.BRIEF.isInProgress();
  }

  /**
   * Returns whether the drivers have come to rest.
   *
   * @param drain waits for the contexts' work, for a short time
   */
  static boolean reach(Runnable drain) {
    isReached = true;
    Deadline forWork = Deadline.after(PATIENCE);
    Set<Context> contexts = Set.copyOf(OPEN);
    // First, so that no thread stays at a call's start with a context's lock.
    boolean isAtRest = true;
    for (Context context : contexts) {
      isAtRest &= context.suspend(Deadline.after(Exit.DRAIN_TIME));
    }
    soleCaller = Thread.currentThread();
    BooleanSupplier isBusy =
        () -> Call.LONG.isInProgress() || contexts.stream().anyMatch(Context::isBusy);
    do {
      isAtRest &= awaitEnd(isBusy, forWork);
      drain.run();
    } while (isAtRest && isBusy.getAsBoolean());
    Deadline forCalls = Deadline.after(Exit.DRAIN_TIME);
    return isAtRest
        && awaitEnd(Call.BRIEF::isInProgress, forCalls)
        && contexts.stream().allMatch(context -> context.stop(forCalls));
  }

  private static boolean awaitEnd(BooleanSupplier goesOn, Deadline deadline) {
    while (goesOn.getAsBoolean()) {
      if (deadline.remainingNanos() <= 0) {
        return false;
      }
      LockSupport.parkNanos(NAP_NANOS);
    }
    return true;
  }

  /** Never returns: the process is about to end. */
  static boolean waitForEver() {
    while (true) {
      Thread.interrupted();
      LockSupport.park();
    }
  }
}
