package dev.kilncl.runtime.internal.process;

import dev.kilncl.runtime.internal.Daemons;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call in which a driver may replace the JVM's signal handlers, or start threads that do. The JVM
 * turns SIGFPE and SIGSEGV into Java exceptions: with PoCL's handlers in their place {@code 7 / 0}
 * gives 7, and with Intel's it ends the process.
 *
 * <p>So the call gets a thread of its own, under a {@link SignalFilter}. Whatever that thread
 * starts inherits the filter, so it runs no more than the call and wakes nobody: waking a virtual
 * thread or a pool can start one of the application's threads.
 */
public abstract class GuardedCall<T> {
  private static final @Nullable SignalFilter FILTER = SignalFilter.create();
  private static final SignalWatcher WATCHER = new SignalWatcher();

  private final Quiescence.Call kind;
  private @Nullable T result;
  private @Nullable Throwable failure;

  protected GuardedCall(Quiescence.Call kind) {
    this.kind = kind;
  }

  protected abstract T run();

  /**
   * Makes the call, and waits for it as for the driver itself: beyond the reach of an interrupt.
   */
  public final T call() {
    kind.begin();
    try {
      WATCHER.reclaimTraps();
      Thread thread = Daemons.newThread("kiln-driver-call", new Runner());
      thread.start();
      join(thread);
      WATCHER.reclaimTraps();
    } finally {
      kind.end();
    }
    if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (failure instanceof Error error) {
      throw error;
    }
    return Objects.requireNonNull(result);
  }

  private static void join(Thread thread) {
    boolean isInterrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        isInterrupted = true;
      }
    }
    if (isInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private T runWatched() {
    WATCHER.begin();
    try {
      return run();
    } finally {
      WATCHER.end();
    }
  }

  private final class Runner implements Runnable {
    @Override
    public void run() {
      try {
        result = FILTER != null && FILTER.install() ? GuardedCall.this.run() : runWatched();
      } catch (RuntimeException | Error e) {
        failure = e;
      }
    }
  }
}
