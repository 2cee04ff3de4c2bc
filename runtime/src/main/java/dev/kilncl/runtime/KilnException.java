package dev.kilncl.runtime;

/**
 * A failure of the driver, of a build or of a device, a lack of device memory, or compiled kernels
 * that cannot be loaded. A fault in a kernel is not one: it arrives as the exception that the
 * kernel's Java would throw.
 */
public class KilnException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Creates an exception without a cause. */
  public KilnException(String message) {
    super(message);
  }

  /** Creates an exception with a cause. */
  public KilnException(String message, Throwable cause) {
    super(message, cause);
  }
}
