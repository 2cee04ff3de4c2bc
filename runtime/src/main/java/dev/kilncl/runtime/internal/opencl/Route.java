package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.element.Buffers;
import dev.kilncl.runtime.internal.element.ValueType;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/**
 * Elements on the host, and their place in a buffer.
 *
 * @param host a Java array, the rows of a nested one, or an NIO buffer
 * @param from the first element on the host
 * @param offset the first element in the block
 */
record Route(ValueType type, Object host, int from, Block block, int offset, int count) {
  /** Returns the first byte in the block. */
  long start() {
    return (long) offset * type.bytes();
  }

  long end() {
    return start() + bytes();
  }

  long bytes() {
    return (long) count * type.bytes();
  }

  /** Returns so many elements after the first few, or as many as there are. */
  Route part(int skipped, int most) {
    int first = Math.min(skipped, count);
    return new Route(
        type, host, from + first, block, offset + first, Math.min(most, count - first));
  }

  /** Copies the host's elements to the start of some memory. */
  void pack(ByteBuffer memory) {
    if (host instanceof Buffer buffer) {
      Buffers.copy(buffer, from, Buffers.view(memory, buffer), 0, count);
    } else {
      type.pack(host, from, count, memory);
    }
  }

  /** The reverse of {@link #pack}. */
  void unpack(ByteBuffer memory) {
    if (host instanceof Buffer buffer) {
      Buffers.copy(Buffers.view(memory, buffer), 0, buffer, from, count);
    } else {
      type.unpack(memory, host, from, count);
    }
  }
}
