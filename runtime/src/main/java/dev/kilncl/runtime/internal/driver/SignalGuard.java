package dev.kilncl.runtime.internal.driver;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Puts back the signal handlers that a driver replaces.
 *
 * <p>The JVM turns SIGFPE and SIGSEGV into Java exceptions. With PoCL's handlers in their place,
 * {@code 7 / 0} gives 7; with Intel's, it ends the process.
 *
 * <p>Guards that overlap share the snapshot of the first, since a later one could record a handler
 * that the driver has installed meanwhile.
 */
final class SignalGuard {
  private static final int SIGNALS = 32;

  /** More than any {@code struct sigaction}, whose first member is the handler. */
  private static final long ACTION_BYTES = 256;

  private static final SignalGuard SHARED = new SignalGuard();

  private final @Nullable Function sigaction =
      Platform.isWindows()
          ? null
          : NativeLibrary.getInstance(Platform.C_LIBRARY_NAME).getFunction("sigaction");
  private final Memory saved = new Memory(SIGNALS * ACTION_BYTES);
  private final Memory current = new Memory(ACTION_BYTES);
  private final boolean[] known = new boolean[SIGNALS];
  private int active;

  private SignalGuard() {}

  /** Starts a guarded region, which the caller ends in a {@code finally} block. */
  static SignalGuard begin() {
    SHARED.save();
    return SHARED;
  }

  private synchronized void save() {
    if (active == 0) {
      for (int signal = 1; signal < SIGNALS; signal++) {
        known[signal] = exchange(signal, null, saved.share(signal * ACTION_BYTES));
      }
    }
    active++;
  }

  /** Restores at once, even inside another guard, to keep other threads' exposure short. */
  synchronized void end() {
    active--;
    for (int signal = 1; signal < SIGNALS; signal++) {
      long offset = signal * ACTION_BYTES;
      if (known[signal]
          && exchange(signal, null, current)
          && current.getLong(0) != saved.getLong(offset)
          && !exchange(signal, saved.share(offset), null)) {
        System.getLogger("dev.kilncl")
            .log(
                System.Logger.Level.WARNING,
                "The OpenCL driver took over signal "
                    + signal
                    + ", and Kiln could not restore it.");
      }
    }
  }

  private boolean exchange(int signal, @Nullable Object action, @Nullable Object previous) {
    return sigaction != null && sigaction.invokeInt(new Object[] {signal, action, previous}) == 0;
  }
}
