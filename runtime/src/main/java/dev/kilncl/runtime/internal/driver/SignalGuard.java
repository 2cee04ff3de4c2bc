package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.internal.Daemons;
import dev.kilncl.runtime.internal.process.Exit;
import dev.kilncl.runtime.internal.process.SignalHandlers;
import java.util.concurrent.locks.LockSupport;

/**
 * Puts back the signal handlers that a driver replaces.
 *
 * <p>The JVM turns SIGFPE and SIGSEGV into Java exceptions. With PoCL's handlers in their place,
 * {@code 7 / 0} gives 7; with Intel's, it ends the process. Other threads run on while a driver
 * call lasts, so a watcher restores the handlers as long as a guard is open.
 *
 * <p>Guards that overlap share the record of the first, since a later one could record a handler
 * that the driver has installed meanwhile.
 */
final class SignalGuard {
  private static final long TICK_NANOS = 1_000_000;

  /** Drivers replace the traps along with the rest, so most ticks need look at nothing else. */
  private static final int TICKS_PER_FULL_LOOK = 16;

  private static final SignalGuard SHARED = new SignalGuard();

  private final SignalHandlers handlers = new SignalHandlers();
  private int open;
  private boolean watched;

  private SignalGuard() {}

  /** Starts a guarded region, which exit waits for. The caller ends it in a finally block. */
  static SignalGuard begin() {
    SHARED.enter();
    Exit.beginDriverWork();
    return SHARED;
  }

  private synchronized void enter() {
    if (open == 0) {
      handlers.save();
    }
    if (!watched) {
      Daemons.newThread("kiln-signals", new Watcher()).start();
      watched = true;
    }
    open++;
  }

  synchronized void end() {
    Exit.endDriverWork();
    open--;
    handlers.restoreAll();
  }

  /** Returns whether the watcher is still needed. */
  private synchronized boolean look(long tick) {
    watched = false;
    if (open > 0 && (handlers.restoreTraps() || tick % TICKS_PER_FULL_LOOK == 0)) {
      handlers.restoreAll();
    }
    watched = open > 0;
    return watched;
  }

  private final class Watcher implements Runnable {
    @Override
    public void run() {
      long tick = 0;
      do {
        LockSupport.parkNanos(TICK_NANOS);
      } while (look(++tick));
    }
  }
}
