package dev.kilncl.runtime.internal;

/** Makes Kiln's own threads. */
public final class Daemons {
  /** Drivers compile on the caller's stack, and LLVM recurses deeply. */
  private static final long STACK_BYTES = 64L << 20;

  private Daemons() {}

  /** Makes a daemon thread that keeps nothing of its creator alive. */
  public static Thread newThread(String name, Runnable task) {
    Thread thread = new Thread(null, task, name, STACK_BYTES, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Daemons.class.getClassLoader());
    return thread;
  }
}
