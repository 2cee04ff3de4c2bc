package dev.kilncl.runtime;

/**
 * A device has no room for an array, even after Kiln reclaimed all it could. The context is intact.
 */
public final class OutOfDeviceMemoryException extends KilnException {
  private static final long serialVersionUID = 1;

  private final long requestedBytes;
  private final long liveBytes;

  /** Creates an exception whose message ends with the given advice. */
  public OutOfDeviceMemoryException(
      String device, long requestedBytes, long liveBytes, String advice) {
    super(
        device
            + " is out of memory for "
            + requestedBytes
            + " bytes, with "
            + liveBytes
            + " in use. "
            + advice);
    this.requestedBytes = requestedBytes;
    this.liveBytes = liveBytes;
  }

  /** Returns the size of the array that did not fit. */
  public long requestedBytes() {
    return requestedBytes;
  }

  /** Returns the size of the context's live arrays at the time. */
  public long liveBytes() {
    return liveBytes;
  }
}
