package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Moves elements between the host and buffers, through stages. Large transfers take a {@link
 * Conveyor}.
 *
 * <p>A transfer waits only for the commands that use its range. The thread waits for those, and the
 * transfer then takes a queue on which no kernel is in its way. Only a small read goes straight
 * behind the kernel that writes its data, which saves a round trip.
 */
final class Transfers {
  private static final int SMALL_BYTES = 64 << 10;
  private static final int MAX_LARGE_BUFFERS = 16;
  private static final int LARGE_BYTES = 4 << 20;

  private static final int MAX_RESULTS = 8;

  final Stages small;
  final Stages large;

  /** For the results of reductions, which then need no transfer. */
  final Stages results;

  private final Timelines timelines;
  private final Driver driver;

  Transfers(Timelines timelines) {
    this.timelines = timelines;
    driver = timelines.resources.driver;
    small = new Stages(timelines, SMALL_BYTES, 1);
    results = new Stages(timelines, Shares.RESULT_BYTES, MAX_RESULTS, true);
    large = new Stages(timelines, LARGE_BYTES, MAX_LARGE_BUFFERS);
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
    Route route = new Route(type, host, from, block, offset, count);
    awaitConflicts(block, route.start(), route.end(), true);
    if (route.bytes() > SMALL_BYTES) {
      Conveyor conveyor = new Conveyor(this, timelines, preferred);
      conveyor.upload(route);
      conveyor.run(null);
    } else if (count > 0) {
      try (Stage stage = small.borrow(Deadline.NONE)) {
        route.pack(stage.memory);
        send(stage, block, route.start(), (int) route.bytes(), true, preferred);
      }
    }
    if (block.isShared) {
      // Other code has no way to wait for the transfer.
      block.uses.await(route.start(), route.end(), false);
    }
  }

  /** The reverse of {@link #write}, which waits. */
  void read(
      ValueType type, Object host, int to, Block block, int offset, int count, Timeline preferred) {
    Route route = new Route(type, host, to, block, offset, count);
    if (route.bytes() > SMALL_BYTES) {
      awaitConflicts(block, route.start(), route.end(), false);
      Conveyor conveyor = new Conveyor(this, timelines, preferred);
      conveyor.download(route);
      conveyor.run(null);
    } else if (count > 0) {
      try (Stage stage = fetch(block, route.start(), (int) route.bytes(), preferred)) {
        route.unpack(stage.memory);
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
    if (Profile.IS_ON) {
      line.expect(Work.transfer(writes ? "upload" : "download", bytes));
    }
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

  /** Starts one transfer where no kernel is in its way: without a preferred queue, on a lane. */
  void send(
      Stage stage,
      Block block,
      long start,
      int bytes,
      boolean writes,
      @Nullable Timeline preferred) {
    Timeline line =
        preferred == null
            ? timelines.lockLane(writes)
            : timelines.lockPrompt(preferred, Deadline.NONE);
    try {
      enqueue(line, stage, block, start, bytes, writes);
      line.start();
    } finally {
      timelines.unlock();
    }
  }

  void unmap(Failures failures) {
    small.unmap(failures);
    large.unmap(failures);
    results.unmap(failures);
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
}
