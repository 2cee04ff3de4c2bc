package dev.kilncl.runtime;

/**
 * A device has no room for an array, even after Kiln reclaimed all it could, or the array is larger
 * than {@link Device#maxArrayBytes}. The context is intact.
 *
 * <p>Before it throws, Kiln runs the collector, waits for the context's work, frees the pooled
 * buffers and tries again. It refuses to go past {@link Device#memoryBytes} by itself, because a
 * CPU's driver would let the system kill the process.
 *
 * <p>It also calls {@code System.gc()} when the live arrays of a device pass a quarter of its
 * memory, and again whenever they have grown by a quarter of what was free. With {@code
 * -XX:+DisableExplicitGC}, dropped arrays wait for an ordinary collection.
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
