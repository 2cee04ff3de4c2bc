package dev.kilncl.runtime.internal.process;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the process end, with its own status and after all shutdown hooks, without running the exit
 * handlers of native libraries. Only the GNU C library offers that: it runs the handlers newest
 * first, and passes the status to one of {@code on_exit}, which can therefore be {@code _exit}.
 *
 * <p>The functions are looked up beforehand, since a driver that is stuck as it loads holds the
 * dynamic linker's lock.
 */
final class QuickExit {
  private static final int CLOCK_MONOTONIC = 1;
  private static final int SIGEV_THREAD = 2;
  private static final long RENEWAL_NANOS = 1_000_000;

  // The layout of struct sigevent on 64-bit Linux.
  private static final long EVENT_BYTES = 64;
  private static final long EVENT_ARGUMENT = 0;
  private static final long EVENT_KIND = 12;
  private static final long EVENT_FUNCTION = 16;

  private final @Nullable Function onExit = Symbols.find("on_exit");
  private final @Nullable Function exit = Symbols.find("_exit");
  private final @Nullable Function flush = Symbols.find("fflush");
  private final @Nullable Function createTimer = Symbols.find("timer_create");
  private final @Nullable Function setTimer = Symbols.find("timer_settime");

  /** Returns false where the C library does not allow it. */
  boolean arm() {
    if (onExit == null || exit == null) {
      return false;
    }
    onExit.invokeInt(new Object[] {exit, null});
    startRenewing(onExit, exit);
    return true;
  }

  /** Writes out C's buffered streams, as a full exit would. Waits for any that is in use. */
  boolean flush() {
    return flush != null && flush.invokeInt(new Object[] {null}) == 0;
  }

  /**
   * A driver at work goes on registering destructors, which would run before {@code _exit}, and it
   * does so after the JVM has stopped all Java threads. So a timer of the C library calls {@code
   * on_exit(_exit)} again and again.
   */
  private void startRenewing(Pointer function, Pointer argument) {
    if (createTimer == null || setTimer == null || Native.POINTER_SIZE != Long.BYTES) {
      return;
    }
    try (Memory event = new Memory(EVENT_BYTES)) {
      event.clear();
      event.setPointer(EVENT_ARGUMENT, argument);
      event.setInt(EVENT_KIND, SIGEV_THREAD);
      event.setPointer(EVENT_FUNCTION, function);
      long[] timer = new long[1];
      long[] periodAndDelay = {0, RENEWAL_NANOS, 0, RENEWAL_NANOS};
      if (createTimer.invokeInt(new Object[] {CLOCK_MONOTONIC, event, timer}) == 0) {
        setTimer.invokeInt(new Object[] {timer[0], 0, periodAndDelay, null});
      }
    }
  }
}
