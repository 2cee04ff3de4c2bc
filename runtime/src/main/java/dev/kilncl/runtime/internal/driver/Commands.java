package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The OpenCL calls on a queue. None but {@link #finish} waits for the device. A command returns its
 * event if one is asked for, and otherwise null.
 *
 * <p>One thread at a time may enqueue on a queue, and one may ask for the status of its events.
 */
public interface Commands {
  /** The {@link #status} of a command that the device has begun. */
  int RUNNING = 1;

  /** A command's moments, in nanoseconds of the device's clock. */
  record Times(long enqueued, long started, long ended) {}

  /** Enqueues a kernel with the arguments that it has now. */
  @Nullable Handle launch(Handle queue, Handle kernel, long[] global, long[] local, boolean event);

  /**
   * Repeats the low {@code width} bytes of a value over a range, whose ends divide by the width.
   */
  @Nullable Handle fill(
      Handle queue, Handle buffer, long offset, long bytes, long bits, int width, boolean event);

  /** Copies between ranges that do not overlap. */
  @Nullable Handle copy(
      Handle queue, Handle source, long from, Handle target, long to, long bytes, boolean event);

  /** Copies from the start of a direct buffer, which must stay as it is until the command ends. */
  @Nullable Handle write(
      Handle queue, Handle buffer, long offset, int bytes, ByteBuffer source, boolean event);

  /** Copies to the start of a direct buffer, which must live until the command ends. */
  @Nullable Handle read(
      Handle queue, Handle buffer, long offset, int bytes, ByteBuffer target, boolean event);

  /** Maps a whole buffer. The memory may be used once the command has ended. */
  ByteBuffer map(Handle queue, Handle buffer, long bytes);

  void unmap(Handle queue, Handle buffer, ByteBuffer mapping);

  /** Returns an event that follows all commands so far. */
  Handle fence(Handle queue);

  /** Makes later commands wait for an event of another queue. */
  void barrier(Handle queue, Handle event);

  void flush(Handle queue);

  /** Returns 0 if a command has ended, more if it has not, and an error code if it failed. */
  int status(Handle queue, Handle event);

  /**
   * Makes what an ended command wrote visible to the host and to other queues. Its {@link #status}
   * alone is no synchronisation point.
   */
  void synchronize(Handle event);

  /** Returns null unless the command has ended, on a queue that keeps times. */
  @Nullable Times times(Handle event);

  /** Waits for all commands, beyond the reach of an interrupt. */
  void finish(Handle queue);
}
