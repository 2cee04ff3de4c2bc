package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.element.Buffers;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Moves elements between the host and buffers, in chunks, while the next chunk is being copied.
 *
 * <p>A transfer waits only for the commands that use its range. The thread waits for those, and the
 * transfer then takes a queue on which no kernel is in its way. Only a small read goes straight
 * behind the kernel that writes its data, which saves a round trip.
 */
final class Transfers {
  private static final int SMALL_BYTES = 64 << 10;
  private static final int MAX_LARGE_STAGES = 8;

  final Stages small;

  private final Timelines timelines;
  private final Driver driver;
  private final Stages large;

  Transfers(Timelines timelines) {
    this.timelines = timelines;
    driver = timelines.resources.driver;
    small = new Stages(timelines, SMALL_BYTES, 1);
    large = new Stages(timelines, Stages.BUFFER_BYTES, MAX_LARGE_STAGES);
  }

  /** Copies from a Java array or an NIO buffer. The last chunks may still be on their way. */
  void write(
      ValueType type,
      Object host,
      int from,
      Block block,
      int offset,
      int count,
      Timeline preferred) {
    long start = (long) offset * type.bytes();
    long bytes = (long) count * type.bytes();
    awaitConflicts(block, start, start + bytes, true);
    Stages stages = bytes <= SMALL_BYTES ? small : large;
    int done = 0;
    while (done < count) {
      int step = Math.min(count - done, stages.stageBytes / type.bytes());
      try (Stage stage = stages.borrow(Deadline.NONE)) {
        if (host instanceof Buffer buffer) {
          Buffers.copy(buffer, from + done, Buffers.view(stage.memory, buffer), 0, step);
        } else {
          type.pack(host, from + done, step, stage.memory);
        }
        send(
            stage, block, start + (long) done * type.bytes(), step * type.bytes(), true, preferred);
      }
      done += step;
    }
    if (block.isShared) {
      // Other code has no way to wait for the transfer.
      block.uses.await(start, start + bytes, false);
    }
  }

  /** The reverse of {@link #write}, which waits. */
  void read(
      ValueType type, Object host, int to, Block block, int offset, int count, Timeline preferred) {
    long start = (long) offset * type.bytes();
    long bytes = (long) count * type.bytes();
    if (bytes > SMALL_BYTES) {
      awaitConflicts(block, start, start + bytes, false);
      readLarge(type, host, to, block, start, count, preferred);
    } else if (count > 0) {
      try (Stage stage = fetch(block, start, (int) bytes, preferred)) {
        unpack(type, stage, host, to, count);
      }
    }
  }

  /** Reads up to 4 MiB into a stage, which the caller closes. */
  Stage fetch(Block block, long start, int bytes, Timeline preferred) {
    Timeline writer = bytes <= SMALL_BYTES ? soleWriter(block, start, start + bytes) : null;
    if (writer == null) {
      awaitConflicts(block, start, start + bytes, false);
    }
    Stage stage = (bytes <= SMALL_BYTES ? small : large).borrow(Deadline.NONE);
    try {
      if (writer == null || !tryReadBehind(writer, stage, block, start, bytes)) {
        awaitConflicts(block, start, start + bytes, false);
        send(stage, block, start, bytes, false, preferred);
      }
      stage.await(Deadline.NONE);
      return stage;
    } catch (RuntimeException | Error e) {
      stage.close();
      throw e;
    }
  }

  /** Waits until a range may be read, or written, on any queue. */
  void awaitConflicts(Block block, long from, long to, boolean writes) {
    if (block.isShared) {
      for (Timeline line : timelines.all()) {
        if (line.hasStrangers()) {
          line.await(line.mark(Deadline.NONE), Deadline.NONE);
        }
      }
    }
    block.uses.await(from, to, writes);
  }

  /** Enqueues one transfer between a stage and a buffer. Needs the lock. */
  void enqueue(Timeline line, Stage stage, Block block, long start, int bytes, boolean writes) {
    block.order(line, start, start + bytes, writes);
    boolean event = line.begin(null) || !writes || bytes > SMALL_BYTES;
    long position =
        line.end(
            null,
            writes
                ? driver.write(line.queue, block.buffer, start, bytes, stage.memory, event)
                : driver.read(line.queue, block.buffer, start, bytes, stage.memory, event));
    stage.useUntil(line, position);
    block.uses.add(line, position, start, start + bytes, writes);
  }

  void unmap(Failures failures) {
    small.unmap(failures);
    large.unmap(failures);
  }

  /** Returns the queue whose last command is the only one that a read must wait for, or null. */
  private @Nullable Timeline soleWriter(Block block, long from, long to) {
    Timeline writer = null;
    long last = 0;
    for (Uses.Use<Timeline> use : block.uses.conflicts(from, to, false, null)) {
      if (writer != null && writer != use.queue()) {
        return null;
      }
      writer = use.queue();
      last = Math.max(last, use.position());
    }
    return writer != null && last == writer.issued() && !block.isShared && small.arePlentiful()
        ? writer
        : null;
  }

  private boolean tryReadBehind(Timeline writer, Stage stage, Block block, long start, int bytes) {
    timelines.lock(Deadline.NONE);
    try {
      if (writer.isClosing() || writer.isFull()) {
        return false;
      }
      enqueue(writer, stage, block, start, bytes, false);
      return true;
    } finally {
      timelines.unlock();
    }
  }

  private void send(
      Stage stage, Block block, long start, int bytes, boolean writes, Timeline preferred) {
    Timeline line = timelines.lockPrompt(preferred, Deadline.NONE);
    try {
      enqueue(line, stage, block, start, bytes, writes);
      line.start();
    } finally {
      timelines.unlock();
    }
  }

  /** Waits for a stage only while it holds none, so that readers cannot starve each other. */
  private void readLarge(
      ValueType type, Object host, int to, Block block, long start, int count, Timeline preferred) {
    int chunk = large.stageBytes / type.bytes();
    Deque<Stage> inFlight = new ArrayDeque<>(2);
    int asked = 0;
    int done = 0;
    try {
      while (done < count) {
        while (asked < count && inFlight.size() < 2) {
          Stage stage = inFlight.isEmpty() ? large.borrow(Deadline.NONE) : large.tryBorrowAnother();
          if (stage == null) {
            break;
          }
          inFlight.addLast(stage);
          int step = Math.min(count - asked, chunk);
          send(
              stage,
              block,
              start + (long) asked * type.bytes(),
              step * type.bytes(),
              false,
              preferred);
          asked += step;
        }
        int step = Math.min(count - done, chunk);
        try (Stage stage = inFlight.removeFirst()) {
          stage.await(Deadline.NONE);
          unpack(type, stage, host, to + done, step);
        }
        done += step;
      }
    } finally {
      for (Stage stage : inFlight) {
        stage.close();
      }
    }
  }

  private static void unpack(ValueType type, Stage stage, Object host, int to, int count) {
    if (host instanceof Buffer buffer) {
      Buffers.copy(Buffers.view(stage.memory, buffer), 0, buffer, to, count);
    } else {
      type.unpack(stage.memory, host, to, count);
    }
  }
}
