package dev.kilncl.runtime.internal.process;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Makes the process end, with its own status and after all shutdown hooks, without running the exit
 * handlers of native libraries. Only the GNU C library offers that.
 */
final class QuickExit {
  private static final AtomicBoolean ARMED = new AtomicBoolean();

  private QuickExit() {}

  /**
   * Handlers run newest first, and one of {@code on_exit} gets the status as its first argument.
   */
  static void arm() {
    if (ARMED.compareAndSet(false, true)) {
      try {
        NativeLibrary c = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
        c.getFunction("fflush").invokeInt(new Object[] {null});
        c.getFunction("on_exit").invokeInt(new Object[] {c.getFunction("_exit"), null});
      } catch (LinkageError e) {
        System.getLogger("dev.kilncl").log(System.Logger.Level.DEBUG, "There is no on_exit.", e);
      }
    }
  }
}
