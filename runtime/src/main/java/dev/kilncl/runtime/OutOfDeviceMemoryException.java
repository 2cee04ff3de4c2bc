package dev.kilncl.runtime;

/**
 * A device has no room for an array, even after Kiln reclaimed all it could, or the array is larger
 * than {@link Device#maxArrayBytes}. The context is intact.
 */
public final class OutOfDeviceMemoryException extends KilnException {
  private static final long serialVersionUID = 1;

  private final long requestedBytes;
  private final long liveBytes;

  /** Creates an exception with a message and the two sizes. */
  public OutOfDeviceMemoryException(String message, long requestedBytes, long liveBytes) {
    super(message);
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
