package dev.kilncl.runtime.internal.process;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.internal.Daemons;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.waiting.Awaited;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Driver calls that may take long or never return, made on a daemon thread so that any number of
 * threads can wait for them as a {@link Waiter} does.
 *
 * <p>A task must not touch a user's class: the thread that waits may be initialising it.
 */
public abstract class DriverTask<T> implements Awaited {

  private final String what;
  private final CountDownLatch ended = new CountDownLatch(1);
  private @Nullable T result;
  private @Nullable Throwable failure;
  private boolean disowned;

  /** Describes a task, in words that complete "waiting for". */
  protected DriverTask(String what) {
    this.what = what;
  }

  protected abstract T run();

  /** Frees a result that came after {@link #call} stopped waiting. */
  protected void discard(T unwanted) {}

  public final DriverTask<T> start() {
    Daemons.newThread("kiln-driver", new Runner()).start();
    return this;
  }

  /** Starts the task and waits, as the only thread that wants its result. */
  public final T call() {
    start();
    try {
      return await(Deadline.NONE);
    } catch (KilnInterruptedException e) {
      if (disown()) {
        throw e;
      }
      return await(Deadline.NONE);
    }
  }

  /** Returns the result, or throws the failure with the caller's stack. */
  public final T await(Deadline deadline) {
    Waiter.await(ended, this, deadline);
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof KilnException known) {
      throw new KilnException(String.valueOf(known.getMessage()), known);
    } else if (failure != null) {
      throw new KilnException("Failed while waiting for " + what + ": " + failure, failure);
    }
    return Objects.requireNonNull(result);
  }

  public final boolean hasFailed() {
    return ended.getCount() == 0 && failure != null;
  }

  @Override
  public final String describeWait() {
    return what;
  }

  private synchronized boolean disown() {
    disowned = ended.getCount() > 0;
    return disowned;
  }

  /** Wakes those who wait, and returns whether the result is wanted. */
  private synchronized boolean publish() {
    ended.countDown();
    return !disowned;
  }

  private final class Runner implements Runnable {
    @Override
    public void run() {
      try {
        result = DriverTask.this.run();
      } catch (Throwable e) {
        failure = e;
      }
      if (!publish() && result != null) {
        try {
          discard(result);
        } catch (RuntimeException e) {
          Log.warn("Could not free what was made after an interrupt.", e);
        }
      }
    }
  }
}
