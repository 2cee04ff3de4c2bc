package dev.kilncl.runtime;

/**
 * Work did not end within the time given to {@code finish}. The work goes on, since OpenCL cannot
 * cancel it, but closing its queue or its context no longer waits for it.
 */
public final class KilnTimeoutException extends KilnException {
  private static final long serialVersionUID = 1;

  /** Creates an exception whose message says what was waited for. */
  public KilnTimeoutException(String message) {
    super(message);
  }
}
