package dev.kilncl.runtime.internal.jvm;

/**
 * Tells whether this thread runs a static initialiser. Any other thread would then block on its
 * class (JLS 12.4.2), so the caller must not wait for one that runs a kernel.
 */
final class Initializers {
  private static final String NAME = "<clinit>";

  /** HotSpot cuts a trace at 1,024 frames, unless it is told to cut it elsewhere. */
  private static final int SURELY_WHOLE = 256;

  private Initializers() {}

  static boolean areRunning() {
    // A third of the cost of a walk, which is as much as that of a short launch.
    StackTraceElement[] trace = new Throwable().getStackTrace();
    for (StackTraceElement frame : trace) {
      if (frame.getMethodName().equals(NAME)) {
        return true;
      }
    }
    return !isWhole(trace)
        && StackWalker.getInstance()
            .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals(NAME)));
  }

  private static boolean isWhole(StackTraceElement[] trace) {
    if (trace.length == 0 || trace.length >= SURELY_WHOLE) {
      return false;
    }
    String first = trace[trace.length - 1].getMethodName();
    return first.equals("main") || first.equals("run");
  }
}
