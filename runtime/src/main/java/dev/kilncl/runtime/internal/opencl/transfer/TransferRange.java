package dev.kilncl.runtime.internal.opencl.transfer;

import dev.kilncl.runtime.internal.element.Buffers;
import dev.kilncl.runtime.internal.element.Primitives;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Elements on the host, and their place in a buffer.
 *
 * @param host a Java array, the rows of a nested one, or an NIO buffer
 * @param from the first element on the host
 * @param offset the first element in the buffer
 * @param snapshot for a download of primitives, what they were before a kernel ran. Only those that
 *     it has changed are then stored on the host
 */
public record TransferRange(
    ValueType type,
    Object host,
    int from,
    DeviceBuffer buffer,
    int offset,
    int count,
    @Nullable Snapshot snapshot) {
  /** A copy of a buffer's bytes, from the one at {@code start} on. */
  public record Snapshot(DeviceBuffer buffer, long start) {}

  public TransferRange(
      ValueType type, Object host, int from, DeviceBuffer buffer, int offset, int count) {
    this(type, host, from, buffer, offset, count, null);
  }

  /** Returns the first byte in the buffer. */
  public long start() {
    return (long) offset * type.bytes();
  }

  public long end() {
    return start() + bytes();
  }

  public long bytes() {
    return (long) count * type.bytes();
  }

  /** Returns what an element takes in a staging buffer, where a snapshot follows the elements. */
  int stagedElementBytes() {
    return (snapshot == null ? 1 : 2) * type.bytes();
  }

  long stagedBytes() {
    return (long) count * stagedElementBytes();
  }

  /** Returns so many elements after the first few, or as many as there are. */
  TransferRange part(int skipped, int most) {
    int first = Math.min(skipped, count);
    return new TransferRange(
        type, host, from + first, buffer, offset + first, Math.min(most, count - first), snapshot);
  }

  public TransferRange with(@Nullable Snapshot earlier) {
    return new TransferRange(type, host, from, buffer, offset, count, earlier);
  }

  /** Copies some of the host's elements to their place in the memory of its staging buffer. */
  public void pack(ByteBuffer staging, int skipped, int length) {
    ByteBuffer memory = slice(staging, skipped, length);
    if (host instanceof Buffer buffer) {
      Buffers.copy(buffer, from + skipped, Buffers.view(memory, buffer), 0, length);
    } else {
      type.pack(host, from + skipped, length, memory);
    }
  }

  /** The reverse of {@link #pack}. */
  void unpack(ByteBuffer staging, int skipped, int length) {
    ByteBuffer memory = slice(staging, skipped, length);
    if (host instanceof Buffer buffer) {
      Buffers.copy(Buffers.view(memory, buffer), 0, buffer, from + skipped, length);
    } else if (snapshot == null) {
      type.unpack(memory, host, from + skipped, length);
    } else {
      ByteBuffer before = slice(staging, count + skipped, length);
      if (memory.mismatch(before) >= 0) {
        ((Primitives) type).unpackChanges(memory, before, host, from + skipped, length);
      }
    }
  }

  private ByteBuffer slice(ByteBuffer staging, int skipped, int length) {
    return staging.slice(skipped * type.bytes(), length * type.bytes()).order(staging.order());
  }
}
