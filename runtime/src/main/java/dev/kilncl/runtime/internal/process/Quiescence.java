package dev.kilncl.runtime.internal.process;

import dev.kilncl.runtime.internal.waiting.Deadline;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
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

    /** Returns whether the driver may be compiling a kernel that has been enqueued. */
    boolean isCompiling();

    /** Returns whether it has kernels that must end first, and that nobody has given up on. */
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

  /** For compilers, which always end. */
  static final Duration PATIENCE = Duration.ofSeconds(20);

  /** For kernels that are in the way of exit handlers, before the wait for all kernels. */
  private static final Duration KERNEL_TIME = Duration.ofSeconds(3);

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
   * @param drain waits for the contexts' work
   * @param longest bounds each wait
   */
  static boolean reach(Consumer<Deadline> drain, Duration longest) {
    isReached = true;
    Deadline forCompilers = after(PATIENCE, longest);
    Deadline forLocks = after(Exit.DRAIN_TIME, longest);
    Set<Context> contexts = Set.copyOf(OPEN);
    // First, so that no thread stays at a call's start with a context's lock.
    boolean isAtRest = true;
    for (Context context : contexts) {
      isAtRest &= context.suspend(forLocks);
    }
    soleCaller = Thread.currentThread();
    BooleanSupplier isCompiling =
        () -> Call.LONG.isInProgress() || contexts.stream().anyMatch(Context::isCompiling);
    do {
      isAtRest &= awaitEnd(isCompiling, forCompilers);
      awaitEnd(() -> contexts.stream().anyMatch(Context::isBusy), after(KERNEL_TIME, longest));
      drain.accept(after(Exit.DRAIN_TIME, longest));
    } while (isAtRest && forCompilers.remainingNanos() > 0 && isCompiling.getAsBoolean());
    Deadline forCalls = after(Exit.DRAIN_TIME, longest);
    return isAtRest
        && awaitEnd(Call.BRIEF::isInProgress, forCalls)
        && contexts.stream().allMatch(context -> context.stop(forCalls));
  }

  private static Deadline after(Duration usual, Duration longest) {
    return Deadline.after(usual.compareTo(longest) < 0 ? usual : longest);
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
