package dev.kilncl.runtime;

/**
 * The thread was interrupted while it waited, and its interrupt status is still set. The work goes
 * on, but closing its queue or its context no longer waits for it.
 */
public final class KilnInterruptedException extends KilnException {
  private static final long serialVersionUID = 1;

  /** Creates an exception whose message says what was waited for. */
  public KilnInterruptedException(String message) {
    super(message);
  }
}
