package dev.kilncl.runtime.internal;

/** Kiln's logger, which is set up only when there is something to say. */
public final class Log {
  private static final String NAME = "dev.kilncl";

  private Log() {}

  public static void debug(String message) {
    System.getLogger(NAME).log(System.Logger.Level.DEBUG, message);
  }

  public static void warn(String message) {
    System.getLogger(NAME).log(System.Logger.Level.WARNING, message);
  }

  public static void warn(String message, Throwable cause) {
    System.getLogger(NAME).log(System.Logger.Level.WARNING, message, cause);
  }
}
