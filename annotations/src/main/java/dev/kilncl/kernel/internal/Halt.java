package dev.kilncl.kernel.internal;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Ends the work-items of a launch that has faulted, since they may be waiting for the one that did.
 */
public final class Halt {
  /** Unwinds a work-item. It is not the launch's fault. */
  public static final class Signal extends Error {
    private static final long serialVersionUID = 1;

    public Signal() {
      super("Another work-item has faulted", null, false, false);
    }
  }

  private static final ThreadLocal<Halt> CURRENT = new ThreadLocal<>();

  /** How many launches have faulted and not ended. While none has, polling is one read. */
  private static final AtomicInteger RAISED = new AtomicInteger();

  private final AtomicBoolean isRaised = new AtomicBoolean();

  public Halt() {}

  /** Throws a {@link Signal} if this thread works for a launch that has faulted. */
  public static void poll() {
    if (RAISED.get() > 0) {
      Halt halt = CURRENT.get();
      if (halt != null && halt.isRaised()) {
        throw new Signal();
      }
    }
  }

  /** Starts this thread's work for the launch. */
  public void enter() {
    CURRENT.set(this);
  }

  public void exit() {
    CURRENT.remove();
  }

  public void raise() {
    if (isRaised.compareAndSet(false, true)) {
      RAISED.incrementAndGet();
    }
  }

  public boolean isRaised() {
    return isRaised.get();
  }

  /** To be called once, when no thread works for the launch any more. */
  public void end() {
    if (isRaised()) {
      RAISED.decrementAndGet();
    }
  }
}
