package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;

/** Host memory that the driver can reach directly, for one transfer at a time. */
final class Stage implements AutoCloseable {
  /** Holds the memory, and maybe that of other stages. */
  final Handle buffer;

  final ByteBuffer memory;

  private final AtomicBoolean borrowed = new AtomicBoolean();

  // The last command that uses the memory. Written by the borrower.
  private volatile Timeline line;
  private volatile long position;

  Stage(Handle buffer, ByteBuffer memory, Timeline line, long position) {
    this.buffer = buffer;
    this.memory = memory;
    this.line = line;
    this.position = position;
  }

  /** Notes a command that uses the memory. The stage may be given back before that ends. */
  void useUntil(Timeline newLine, long newPosition) {
    line = newLine;
    position = newPosition;
  }

  void await(Deadline deadline) {
    line.await(position, deadline);
  }

  /** Asks whether the last command has ended. */
  boolean hasArrived() {
    return line.poll(position);
  }

  /** Notes that the borrower has stopped waiting for the last command. */
  void giveUp() {
    line.giveUp(position);
  }

  boolean isBorrowed() {
    return borrowed.get();
  }

  boolean isFree() {
    return !borrowed.get() && line.completed() >= position;
  }

  /** Asks the driver, if the stage seems to be in its hands only. */
  void poll() {
    if (tryClaim()) {
      try {
        line.poll(position);
      } finally {
        close();
      }
    }
  }

  boolean tryBorrow() {
    if (!tryClaim()) {
      return false;
    }
    if (line.completed() < position) {
      close();
      return false;
    }
    return true;
  }

  /** Gives the stage back. */
  @Override
  public void close() {
    borrowed.set(false);
  }

  private boolean tryClaim() {
    return !borrowed.get() && borrowed.compareAndSet(false, true);
  }
}
