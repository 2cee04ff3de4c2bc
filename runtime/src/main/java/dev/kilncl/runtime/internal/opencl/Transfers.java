package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.nio.ByteBuffer;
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
        route.pack(stage.memory, 0, count);
        send(stage, route, true, preferred);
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
    read(new Route(type, host, to, block, offset, count), preferred);
  }

  void read(Route route, Timeline preferred) {
    if (route.stagedBytes() > SMALL_BYTES) {
      awaitConflicts(route.block(), route.start(), route.end(), false);
      Conveyor conveyor = new Conveyor(this, timelines, preferred);
      conveyor.download(route);
      conveyor.run(null);
    } else if (route.count() > 0) {
      try (Stage stage = fetch(route, preferred)) {
        route.unpack(stage.memory, 0, route.count());
      }
    }
  }

  /** Reads a small route into a stage, which the caller closes. */
  private Stage fetch(Route route, Timeline preferred) {
    Block block = route.block();
    long start = route.start();
    Timeline writer = soleWriter(block, start, route.end());
    if (writer == null) {
      awaitConflicts(block, start, route.end(), false);
    }
    Stage stage = small.borrow(Deadline.NONE);
    try {
      if (writer == null || !tryReadBehind(writer, stage, route)) {
        awaitConflicts(block, start, route.end(), false);
        send(stage, route, false, preferred);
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

  /** Enqueues one transfer between a buffer and a place in a stage. Needs the lock. */
  void enqueue(
      Timeline line, Stage stage, int at, Block block, long start, int bytes, boolean writes) {
    ByteBuffer memory = at == 0 ? stage.memory : stage.memory.slice(at, bytes);
    block.order(line, start, start + bytes, writes);
    if (Profile.IS_ON) {
      line.expect(Work.transfer(writes ? "upload" : "download", bytes));
    }
    boolean event = line.begin(null) || !writes || bytes > SMALL_BYTES;
    long position =
        line.end(
            null,
            writes
                ? driver.write(line.queue, block.buffer, start, bytes, memory, event)
                : driver.read(line.queue, block.buffer, start, bytes, memory, event));
    stage.useUntil(line, position);
    block.uses.add(line, position, start, start + bytes, writes);
  }

  private void enqueue(Timeline line, Stage stage, Route route, boolean writes) {
    int bytes = (int) route.bytes();
    enqueue(line, stage, 0, route.block(), route.start(), bytes, writes);
    Route.Snapshot snapshot = route.snapshot();
    if (snapshot != null) {
      enqueue(line, stage, bytes, snapshot.block(), route.start() - snapshot.start(), bytes, false);
    }
  }

  /** Starts one transfer where no kernel is in its way: without a preferred queue, on a lane. */
  void send(Stage stage, Route route, boolean writes, @Nullable Timeline preferred) {
    Timeline line =
        preferred == null
            ? timelines.lockLane(writes)
            : timelines.lockPrompt(preferred, Deadline.NONE);
    try {
      enqueue(line, stage, route, writes);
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

  private boolean tryReadBehind(Timeline writer, Stage stage, Route route) {
    timelines.lock(Deadline.NONE);
    try {
      if (writer.isClosing() || writer.isFull()) {
        return false;
      }
      enqueue(writer, stage, route, false);
      return true;
    } finally {
      timelines.unlock();
    }
  }
}
