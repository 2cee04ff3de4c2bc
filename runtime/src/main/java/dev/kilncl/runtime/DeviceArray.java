package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.memory.Ownership;
import dev.kilncl.runtime.internal.memory.Span;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An array in a device's memory, or a slice of one. Any thread may use it.
 *
 * <p>Each handle owns one reference to the memory, which is freed when the last handle is closed
 * and the device is done with it, or when the context is closed. Using a closed handle throws
 * {@link IllegalStateException}.
 *
 * <p>Every use comes after the earlier ones, on any queue, that share elements with it and of which
 * either writes. Transfers wait for those, and overlap other work; {@code fill} and {@code
 * copyFrom} are enqueued like a launch on the context. If an earlier launch faulted, and wrote this
 * array or something that it was computed from, the first read throws the fault.
 *
 * <p>A range that is not within its array is an {@link IndexOutOfBoundsException}. An NIO buffer
 * must have at least {@link #length} elements remaining, and its position advances by that many.
 *
 * <p>Disjoint slices are independent on CPUs and on NVIDIA's GPUs. OpenCL does not promise that, so
 * on other devices they count as overlapping. A transfer may wait for more than it must in three
 * cases. A read of part of an array waits for the writers of the whole handle, to learn of their
 * faults: read through a slice to avoid that. Past 32 pending ranges of one array, those of a queue
 * count as one. And on a GPU with no further queue, it may wait for up to 63 later launches.
 *
 * <p>An {@code upload} has read its source when it returns, and does not remove a fault's mark.
 * From 1 MiB on, up to 15 daemon threads named {@code kiln-copier} share the host's part of a
 * transfer, except for records, enums and CPU devices. None touches an array or a buffer once the
 * call has ended. A buffer may have any byte order, and need not be direct.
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
  final Home home;
  final ContextCore context;
  final Span span;
  final Ownership ownership;

  /** Takes over one reference to the span's storage. */
  DeviceArray(Home home, Span span) {
    this.home = home;
    context = home.core();
    this.span = span;
    ownership = new Ownership(this, span.storage, home.scope());
  }

  /** Returns the number of elements. */
  public final int length() {
    return span.length;
  }

  /**
   * Returns a new handle, closed on its own, that shares the elements from {@code from} up to but
   * not including {@code to}. It is in this handle's {@linkplain DeviceContext#scope scope}.
   *
   * @throws IndexOutOfBoundsException if the range is not within this array
   */
  public abstract DeviceArray slice(int from, int to);

  /** Returns a new handle to the same elements, closed on its own and by no scope. */
  public abstract DeviceArray retain();

  /** Returns whether this handle has been closed. */
  public final boolean isClosed() {
    return ownership.isClosed();
  }

  /** Returns whether the two share an element, as an array and its slices do. */
  public final boolean overlaps(DeviceArray other) {
    return span.overlaps(Objects.requireNonNull(other, "other").span);
  }

  /** Gives up this handle's reference, without waiting. Further calls do nothing. */
  @Override
  public final void close() {
    ownership.close();
  }

  @Override
  public final String toString() {
    return span.storage.type.javaName() + "[" + length() + "] on " + context.device.name();
  }

  /** Takes a reference for a new handle to a range. */
  final Span share(int from, int to) {
    Objects.checkFromToIndex(from, to, length());
    return acquire().slice(from, to);
  }

  /** Returns a handle that sees the elements as a nested array with these lengths. */
  final <T> DeviceValue<T> view(int... lengths) {
    long count = 1;
    for (int length : lengths) {
      count = length < 0 || count < 0 ? -1 : Math.min(count * length, 1L << Integer.SIZE);
    }
    if (count != length()) {
      throw new IllegalArgumentException(
          "The lengths "
              + Arrays.toString(lengths)
              + " do not fit the device array's length "
              + length());
    }
    return new DeviceValue<>(home, Resident.view(share(0, length()), lengths));
  }

  final void readAll(Object into) {
    requireSameLength(into, "into");
    read(span, into, 0);
  }

  final void writeAll(Object from) {
    requireSameLength(from, "from");
    write(span, from, 0);
  }

  final void readRange(int start, Object into, int offset, int count) {
    read(range(start, into, "into", offset, count), into, offset);
  }

  final void writeRange(int start, Object from, int offset, int count) {
    write(range(start, from, "from", offset, count), from, offset);
  }

  final void readBuffer(Buffer into) {
    int position = requireRoom(into, "into");
    if (into.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    read(span, into, position);
    into.position(position + length());
  }

  final void writeBuffer(Buffer from) {
    int position = requireRoom(from, "from");
    write(span, from, position);
    from.position(position + length());
  }

  /** Sets every element to the one in an array of length 1. */
  final void fillAll(Object one) {
    fillAll(one, null);
  }

  final void fillAll(Object one, @Nullable WorkQueue queue) {
    Span held = acquire();
    try {
      context.backend.fill(held, one, queue);
    } finally {
      held.storage.release();
      Reference.reachabilityFence(this);
    }
  }

  final void copyAll(DeviceArray source) {
    copyAll(source, null);
  }

  final void copyAll(DeviceArray source, @Nullable WorkQueue queue) {
    if (Objects.requireNonNull(source, "source").context != context) {
      throw new IllegalArgumentException("source belongs to another context");
    }
    if (source.span.storage.type != span.storage.type || source.length() != length()) {
      throw new IllegalArgumentException("source is " + source + ", but the target is " + this);
    }
    Span from = source.acquire();
    try {
      Span to = acquire();
      try {
        context.backend.copy(from, to, queue);
      } finally {
        to.storage.release();
      }
    } finally {
      from.storage.release();
      Reference.reachabilityFence(this);
    }
  }

  /** Reads one element into an array of length 1. */
  final void readOne(int index, Object into) {
    read(element(index), into, 0);
  }

  final void writeOne(int index, Object from) {
    write(element(index), from, 0);
  }

  private void read(Span part, Object into, int offset) {
    Span held = acquire();
    try {
      context.backend.download(held, part, into, offset);
    } finally {
      held.storage.release();
      Reference.reachabilityFence(this);
    }
  }

  private void write(Span part, Object from, int offset) {
    Span held = acquire();
    try {
      context.backend.upload(part, from, offset);
    } finally {
      held.storage.release();
      Reference.reachabilityFence(this);
    }
  }

  final Span acquire() {
    try {
      if (isClosed() || context.isClosed() || !span.storage.tryRetain()) {
        throw new IllegalStateException(
            context.isClosed() ? "The array's context is closed" : "The array is closed");
      }
      return span;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private Span element(int index) {
    if (index < 0 || index >= length()) {
      throw new ArrayIndexOutOfBoundsException(
          "Index " + index + " out of bounds for length " + length());
    }
    return span.slice(index, index + 1);
  }

  private Span range(int start, Object array, String name, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, Array.getLength(Objects.requireNonNull(array, name)));
    Objects.checkFromIndexSize(start, count, length());
    return span.slice(start, start + count);
  }

  /** Returns the buffer's position. */
  private int requireRoom(Buffer buffer, String name) {
    if (Objects.requireNonNull(buffer, name).remaining() < length()) {
      throw new IllegalArgumentException(
          name
              + " has "
              + buffer.remaining()
              + " elements remaining, but the device array has length "
              + length());
    }
    return buffer.position();
  }

  private void requireSameLength(Object array, String name) {
    int length = Array.getLength(Objects.requireNonNull(array, name));
    if (length != length()) {
      throw new IllegalArgumentException(
          name + " has length " + length + ", but the device array has length " + length());
    }
  }
}
