package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.waiting.Awaited;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An in-order queue. Its commands are numbered from 1, and a <em>position</em> stands for all up to
 * that number.
 */
public abstract class WorkQueue implements Awaited, Footprint.Queue {
  final Gate gate = new Gate();

  private final Waiter.Pace pace;
  private final AtomicLong givenUp = new AtomicLong();
  private volatile boolean abandoned;

  protected WorkQueue(Waiter.Pace pace) {
    this.pace = pace;
  }

  /** Returns the position of the last command. */
  public abstract long issued();

  /** Returns the last position that is known to be done, without asking the device. */
  public abstract long completed();

  /** Asks whether a position is done, and sees to it that it will be. Does not wait. */
  public abstract boolean poll(long position);

  /** Returns a position that also covers what other code may have put on the queue. */
  public long mark(Deadline deadline) {
    return issued();
  }

  @Override
  public final boolean isClosing() {
    return gate.isClosed();
  }

  public final boolean isIdle() {
    return poll(issued());
  }

  public final void await(long position, Deadline deadline) {
    if (!poll(position)) {
      try (Waiter waiter = new Waiter(this, deadline)) {
        do {
          requireNotAbandoned();
          waiter.pause(pace);
        } while (!poll(position));
      } catch (KilnTimeoutException | KilnInterruptedException e) {
        giveUp(position);
        throw e;
      }
    }
    requireSound();
  }

  public final void requireNotAbandoned() {
    if (abandoned) {
      throw new IllegalStateException(
          "The context was closed during the wait for " + describeWait());
    }
  }

  /** Throws if the device has failed, so that what was waited for may not have happened. */
  protected void requireSound() {}

  /**
   * Notes that a thread has stopped waiting for a position, so that closing will not wait either.
   */
  public final void giveUp(long position) {
    givenUp.accumulateAndGet(position, Math::max);
  }

  /** Returns whether work that somebody stopped waiting for is still not done. */
  public final boolean hasGivenUp() {
    try {
      return !poll(givenUp.get());
    } catch (KilnException e) {
      return true;
    }
  }

  /** Ends every wait until {@link #resume}. */
  final void abandon() {
    abandoned = true;
  }

  final void resume() {
    abandoned = false;
  }

  final boolean isAbandoned() {
    return abandoned;
  }
}
