package dev.kilncl.runtime;

/**
 * The thread was interrupted while it waited, and its interrupt status is still set. The work goes
 * on, but closing its queue or its context no longer waits for it.
 *
 * <p>An interrupted launch or transfer may have done part of its copying, and its fault, if any, is
 * deferred. Each element of a written Java array then holds its old value or its final one, and
 * does not change after the throw.
 */
public final class KilnInterruptedException extends KilnException {
  private static final long serialVersionUID = 1;

  /** Creates an exception whose message says what was waited for. */
  public KilnInterruptedException(String message) {
    super(message);
  }
}
