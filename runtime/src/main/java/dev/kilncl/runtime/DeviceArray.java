package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Ownership;
import dev.kilncl.runtime.internal.memory.Span;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An array in a device's memory, or a slice of one. Any thread may use it.
 *
 * <p>Each handle owns one reference to the memory, which is freed when the last handle is closed
 * and the device is done with it, or when the context is closed. Using a closed handle throws
 * {@link IllegalStateException}.
 *
 * <p>Reads and writes wait for earlier launches. If one of those faulted, and wrote this array or
 * something that it was computed from, the first read throws the fault.
 */
public abstract sealed class DeviceArray implements AutoCloseable
    permits DeviceBooleans,
        DeviceBytes,
        DeviceChars,
        DeviceDoubles,
        DeviceFloats,
        DeviceInts,
        DeviceLongs,
        DeviceRecords,
        DeviceShorts {
  final SharedContext context;
  private final Span span;
  private final Ownership ownership;

  /** Takes over one reference to the span's storage. */
  DeviceArray(SharedContext context, Span span) {
    this.context = context;
    this.span = span;
    ownership = new Ownership(this, span.storage()::release);
  }

  /** Returns the number of elements. */
  public final int length() {
    return span.length();
  }

  /**
   * Returns a new handle, closed on its own, that shares the elements from {@code from} up to but
   * not including {@code to}.
   *
   * @throws IndexOutOfBoundsException if the range is not within this array
   */
  public abstract DeviceArray slice(int from, int to);

  /** Returns a new handle to the same elements, closed on its own. */
  public abstract DeviceArray retain();

  /** Gives up this handle's reference, without waiting. Further calls do nothing. */
  @Override
  public final void close() {
    ownership.close();
  }

  @Override
  public final String toString() {
    return span.storage().type().javaName() + "[" + length() + "] on " + context.device.name();
  }

  final @Nullable Span tryAcquire() {
    try {
      return !ownership.isClosed() && !context.isClosed() && span.storage().tryRetain()
          ? span
          : null;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Takes a reference for a new handle to a range. */
  final Span share(int from, int to) {
    Objects.checkFromToIndex(from, to, length());
    return acquire().slice(from, to);
  }

  final void readAll(Object into) {
    requireSameLength(into, "into");
    read(span, into);
  }

  final void writeAll(Object from) {
    requireSameLength(from, "from");
    write(span, from);
  }

  /** Reads one element into an array of length 1. */
  final void readOne(int index, Object into) {
    read(element(index), into);
  }

  final void writeOne(int index, Object from) {
    write(element(index), from);
  }

  private void read(Span part, Object into) {
    Span held = acquire();
    try {
      context.backend.download(held, part, into);
    } finally {
      held.storage().release();
      Reference.reachabilityFence(this);
    }
  }

  private void write(Span part, Object from) {
    Span held = acquire();
    try {
      context.backend.upload(part, from);
    } finally {
      held.storage().release();
      Reference.reachabilityFence(this);
    }
  }

  private Span acquire() {
    Span held = tryAcquire();
    if (held == null) {
      throw new IllegalStateException(
          context.isClosed() ? "The array's context is closed" : "The array is closed");
    }
    return held;
  }

  private Span element(int index) {
    if (index < 0 || index >= length()) {
      throw new ArrayIndexOutOfBoundsException(
          "Index " + index + " out of bounds for length " + length());
    }
    return span.slice(index, index + 1);
  }

  private void requireSameLength(Object array, String name) {
    int length = Array.getLength(Objects.requireNonNull(array, name));
    if (length != length()) {
      throw new IllegalArgumentException(
          name + " has length " + length + ", but the device array has length " + length());
    }
  }
}
