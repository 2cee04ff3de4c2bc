package dev.kilncl.runtime.internal.opencl.transfer;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;

/** Host memory that the driver can reach directly, for one transfer at a time. */
public final class StagingBuffer implements AutoCloseable {
  /** Holds the memory, and maybe that of other staging buffers. */
  public final Handle buffer;

  public final ByteBuffer memory;

  private final AtomicBoolean borrowed = new AtomicBoolean();

  // The last command that uses the memory. Written by the borrower.
  private volatile CommandQueue queue;
  private volatile long position;

  StagingBuffer(Handle buffer, ByteBuffer memory, CommandQueue queue, long position) {
    this.buffer = buffer;
    this.memory = memory;
    this.queue = queue;
    this.position = position;
  }

  /**
   * Notes a command that uses the memory. The staging buffer may be given back before that ends.
   */
  public void useUntil(CommandQueue newLine, long newPosition) {
    queue = newLine;
    position = newPosition;
  }

  public void await(Deadline deadline) {
    queue.await(position, deadline);
  }

  /** Asks whether the last command has ended. */
  boolean hasArrived() {
    return queue.poll(position);
  }

  /** Notes that the borrower has stopped waiting for the last command. */
  void giveUp() {
    queue.giveUp(position);
  }

  boolean isBorrowed() {
    return borrowed.get();
  }

  boolean isFree() {
    return !borrowed.get() && queue.completed() >= position;
  }

  /** Asks the driver, if the staging buffer seems to be in its hands only. */
  void poll() {
    if (tryClaim()) {
      try {
        queue.poll(position);
      } finally {
        close();
      }
    }
  }

  boolean tryBorrow() {
    if (!tryClaim()) {
      return false;
    }
    if (queue.completed() < position) {
      close();
      return false;
    }
    return true;
  }

  /** Gives the staging buffer back. */
  @Override
  public void close() {
    borrowed.set(false);
  }

  private boolean tryClaim() {
    return !borrowed.get() && borrowed.compareAndSet(false, true);
  }
}
