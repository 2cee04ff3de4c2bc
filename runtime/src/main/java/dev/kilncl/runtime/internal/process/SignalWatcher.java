package dev.kilncl.runtime.internal.process;

import dev.kilncl.runtime.internal.Daemons;
import java.util.concurrent.locks.LockSupport;

/**
 * Puts back the signal handlers that a driver replaces, on systems without a {@link SignalFilter}.
 * Other threads run on while a driver's call lasts, so a thread restores the handlers meanwhile.
 *
 * <p>Calls that overlap share the record of the first, since a later one could record a handler
 * that the driver has installed meanwhile.
 */
final class SignalWatcher implements Runnable {
  private static final long TICK_NANOS = 1_000_000;

  /** Drivers replace the traps along with the rest, so most ticks need look at nothing else. */
  private static final int TICKS_PER_FULL_LOOK = 16;

  private final SignalHandlers handlers = new SignalHandlers();
  private int open;
  private boolean watched;

  /** Starts a call, which the caller ends in a finally block. */
  synchronized void begin() {
    if (open == 0) {
      handlers.save();
    }
    if (!watched) {
      Daemons.newThread("kiln-signals", this).start();
      watched = true;
    }
    open++;
  }

  synchronized void end() {
    open--;
    handlers.restoreAll();
  }

  /** Gives the JVM back the traps that it lost to a driver outside of Kiln's calls. */
  synchronized void reclaimTraps() {
    handlers.reclaimTraps();
  }

  @Override
  public void run() {
    long tick = 0;
    do {
      LockSupport.parkNanos(TICK_NANOS);
    } while (look(++tick));
  }

  /** Returns whether the thread is still needed. */
  private synchronized boolean look(long tick) {
    watched = false;
    if (open > 0 && (handlers.restoreTraps() || tick % TICKS_PER_FULL_LOOK == 0)) {
      handlers.restoreAll();
    }
    watched = open > 0;
    return watched;
  }
}
