package dev.kilncl.runtime.internal.process;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.kilncl.runtime.internal.Log;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record of the process's signal handlers, which can be put back. Not thread-safe. */
final class SignalHandlers {
  private static final int SIGNALS = 32;
  private static final int SIGILL = 4;
  private static final int SIGBUS = Platform.isLinux() ? 7 : 10;
  private static final int SIGFPE = 8;
  private static final int SIGSEGV = 11;
  private static final int SIGPIPE = 13;
  private static final long SIG_DFL = 0;
  private static final long SIG_IGN = 1;

  /** The signals that Java code raises as it runs. The JVM lets no Java code handle them. */
  private static final int[] TRAPS = {SIGSEGV, SIGFPE, SIGBUS, SIGILL};

  /** More than any {@code struct sigaction}, whose first member is the handler. */
  private static final long ACTION_BYTES = 256;

  private static final List<String> DRIVER_LIBRARIES =
      List.of("libpocl", "libLLVM", "libintelocl", "libcommon_clang");

  private final @Nullable Function sigaction = Symbols.find("sigaction");
  private final Memory saved = new Memory(SIGNALS * ACTION_BYTES);
  private final Memory current = new Memory(ACTION_BYTES);
  private final Memory pipe = new Memory(ACTION_BYTES);
  private final boolean[] known = new boolean[SIGNALS];
  private final Map<Long, String> libraries = new HashMap<>();

  void save() {
    for (int signal = 1; signal < SIGNALS; signal++) {
      known[signal] = exchange(signal, null, action(signal));
    }
  }

  /** Replaces the handlers that a driver has put on the traps with the JVM's. */
  void reclaimTraps() {
    // HotSpot handles SIGPIPE just as it does the traps, and drivers leave that one alone.
    if (!exchange(SIGPIPE, null, pipe)) {
      return;
    }
    for (int trap : TRAPS) {
      if (exchange(trap, null, current)
          && current.getLong(0) != pipe.getLong(0)
          && isDrivers(current.getLong(0))
          && isJvms(pipe.getLong(0))) {
        record(trap, pipe);
        restore(trap);
      }
    }
  }

  /** Puts back the handlers of the traps, and returns whether any had been replaced. */
  boolean restoreTraps() {
    boolean replaced = false;
    for (int trap : TRAPS) {
      if (hasChanged(trap)) {
        restore(trap);
        replaced = true;
      }
    }
    return replaced;
  }

  /** Puts back all handlers, except those that Java code has set since they were recorded. */
  void restoreAll() {
    restoreTraps();
    for (int signal = 1; signal < SIGNALS; signal++) {
      if (hasChanged(signal)) {
        long handler = current.getLong(0);
        if (!isTrap(signal) && (handler == SIG_DFL || handler == SIG_IGN || isJvms(handler))) {
          record(signal, current);
        } else {
          restore(signal);
        }
      }
    }
  }

  private static boolean isTrap(int signal) {
    for (int trap : TRAPS) {
      if (trap == signal) {
        return true;
      }
    }
    return false;
  }

  private boolean isJvms(long handler) {
    return libraryOf(handler).startsWith("libjvm.");
  }

  private boolean isDrivers(long handler) {
    for (String name : DRIVER_LIBRARIES) {
      if (libraryOf(handler).startsWith(name)) {
        return true;
      }
    }
    return false;
  }

  private String libraryOf(long handler) {
    String library = libraries.get(handler);
    if (library == null) {
      library = Symbols.libraryAt(handler);
      libraries.put(handler, library);
    }
    return library;
  }

  /** Leaves the signal's present action in {@link #current}. */
  private boolean hasChanged(int signal) {
    return known[signal]
        && exchange(signal, null, current)
        && current.getLong(0) != handler(signal);
  }

  private void record(int signal, Pointer action) {
    int bytes = (int) ACTION_BYTES;
    action(signal).write(0, action.getByteArray(0, bytes), 0, bytes);
  }

  private void restore(int signal) {
    if (!exchange(signal, action(signal), null)) {
      known[signal] = false;
      Log.warn("The OpenCL driver took over signal " + signal + ", and Kiln could not restore it.");
    }
  }

  private Pointer action(int signal) {
    return saved.share(signal * ACTION_BYTES, ACTION_BYTES);
  }

  private long handler(int signal) {
    return saved.getLong(signal * ACTION_BYTES);
  }

  private boolean exchange(int signal, @Nullable Pointer action, @Nullable Pointer previous) {
    return sigaction != null && sigaction.invokeInt(new Object[] {signal, action, previous}) == 0;
  }
}
