package dev.kilncl.runtime.internal.opencl.transfer;

import dev.kilncl.runtime.internal.Failures;
import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Moves elements between the host and buffers, through staging buffers. Large transfers take a
 * {@link ChunkedTransfer}.
 *
 * <p>A transfer waits only for the commands that use its range. The thread waits for those, and the
 * transfer then takes a queue on which no kernel is in its way. Only a small read goes straight
 * behind the kernel that writes its data, which saves a round trip.
 */
public final class Transfers {
  /** The room for the partial results that the host folds sooner than a second launch does. */
  public static final int RESULT_BYTES = 640 * Long.BYTES;

  private static final int SMALL_BYTES = 64 << 10;
  private static final int MAX_LARGE_BUFFERS = 16;
  private static final int LARGE_BYTES = 4 << 20;

  private static final int MAX_RESULTS = 8;

  public final StagingPool small;
  final StagingPool large;

  /** For the results of reductions, which then need no transfer. */
  public final StagingPool results;

  private final Queues queues;
  private final Driver driver;

  public Transfers(Queues queues) {
    this.queues = queues;
    driver = queues.resources.driver;
    small = new StagingPool(queues, SMALL_BYTES, 1);
    results = new StagingPool(queues, RESULT_BYTES, MAX_RESULTS, true);
    large = new StagingPool(queues, LARGE_BYTES, MAX_LARGE_BUFFERS);
  }

  /** Copies from a Java array or an NIO buffer. The last chunks may still be on their way. */
  public void write(
      ValueType type,
      Object host,
      int from,
      DeviceBuffer buffer,
      int offset,
      int count,
      CommandQueue preferred) {
    TransferRange range = new TransferRange(type, host, from, buffer, offset, count);
    awaitConflicts(buffer, range.start(), range.end(), true);
    if (range.bytes() > SMALL_BYTES) {
      ChunkedTransfer transfer = new ChunkedTransfer(this, queues, preferred);
      transfer.upload(range);
      transfer.run(null);
    } else if (count > 0) {
      try (StagingBuffer staging = small.borrow(Deadline.NONE)) {
        range.pack(staging.memory, 0, count);
        send(staging, range, true, preferred);
      }
    }
    if (buffer.isShared) {
      // Other code has no way to wait for the transfer.
      buffer.uses.await(range.start(), range.end(), false);
    }
  }

  /** The reverse of {@link #write}, which waits. */
  public void read(
      ValueType type,
      Object host,
      int to,
      DeviceBuffer buffer,
      int offset,
      int count,
      CommandQueue preferred) {
    read(new TransferRange(type, host, to, buffer, offset, count), preferred);
  }

  public void read(TransferRange range, CommandQueue preferred) {
    if (range.stagedBytes() > SMALL_BYTES) {
      awaitConflicts(range.buffer(), range.start(), range.end(), false);
      ChunkedTransfer transfer = new ChunkedTransfer(this, queues, preferred);
      transfer.download(range);
      transfer.run(null);
    } else if (range.count() > 0) {
      try (StagingBuffer staging = fetch(range, preferred)) {
        range.unpack(staging.memory, 0, range.count());
      }
    }
  }

  /** Reads a small range into a staging buffer, which the caller closes. */
  private StagingBuffer fetch(TransferRange range, CommandQueue preferred) {
    DeviceBuffer buffer = range.buffer();
    long start = range.start();
    CommandQueue writer = soleWriter(buffer, start, range.end());
    if (writer == null) {
      awaitConflicts(buffer, start, range.end(), false);
    }
    StagingBuffer staging = small.borrow(Deadline.NONE);
    try {
      if (writer == null || !tryReadBehind(writer, staging, range)) {
        awaitConflicts(buffer, start, range.end(), false);
        send(staging, range, false, preferred);
      }
      staging.await(Deadline.NONE);
      return staging;
    } catch (RuntimeException | Error e) {
      staging.close();
      throw e;
    }
  }

  /** Waits until a range may be read, or written, on any queue. */
  public void awaitConflicts(DeviceBuffer buffer, long from, long to, boolean writes) {
    if (buffer.isShared) {
      for (CommandQueue queue : queues.all()) {
        if (queue.hasForeignCommands()) {
          queue.await(queue.mark(Deadline.NONE), Deadline.NONE);
        }
      }
    }
    buffer.uses.await(from, to, writes);
  }

  /** Enqueues one transfer between a buffer and a place in a staging buffer. Needs the lock. */
  public void enqueue(
      CommandQueue queue,
      StagingBuffer staging,
      int at,
      DeviceBuffer buffer,
      long start,
      int bytes,
      boolean writes) {
    ByteBuffer memory = at == 0 ? staging.memory : staging.memory.slice(at, bytes);
    buffer.order(queue, start, start + bytes, writes);
    if (Profile.IS_ON) {
      queue.expect(Work.transfer(writes ? "upload" : "download", bytes));
    }
    boolean event = queue.begin(null) || !writes || bytes > SMALL_BYTES;
    long position =
        queue.end(
            null,
            writes
                ? driver.write(queue.handle, buffer.handle, start, bytes, memory, event)
                : driver.read(queue.handle, buffer.handle, start, bytes, memory, event));
    staging.useUntil(queue, position);
    buffer.uses.add(queue, position, start, start + bytes, writes);
  }

  private void enqueue(
      CommandQueue queue, StagingBuffer staging, TransferRange range, boolean writes) {
    int bytes = (int) range.bytes();
    enqueue(queue, staging, 0, range.buffer(), range.start(), bytes, writes);
    TransferRange.Snapshot snapshot = range.snapshot();
    if (snapshot != null) {
      enqueue(
          queue, staging, bytes, snapshot.buffer(), range.start() - snapshot.start(), bytes, false);
    }
  }

  /**
   * Starts one transfer where no kernel is in its way: without a preferred queue, on a transfer
   * queue.
   */
  void send(
      StagingBuffer staging,
      TransferRange range,
      boolean writes,
      @Nullable CommandQueue preferred) {
    CommandQueue queue =
        preferred == null
            ? queues.lockTransferQueue(writes)
            : queues.lockPrompt(preferred, Deadline.NONE);
    try {
      enqueue(queue, staging, range, writes);
      queue.start();
    } finally {
      queues.unlock();
    }
  }

  public void unmap(Failures failures) {
    small.unmap(failures);
    large.unmap(failures);
    results.unmap(failures);
  }

  /** Returns the queue whose last command is the only one that a read must wait for, or null. */
  private @Nullable CommandQueue soleWriter(DeviceBuffer buffer, long from, long to) {
    CommandQueue writer = null;
    long last = 0;
    for (Uses.Use<CommandQueue> use : buffer.uses.conflicts(from, to, false, null)) {
      if (writer != null && writer != use.queue()) {
        return null;
      }
      writer = use.queue();
      last = Math.max(last, use.position());
    }
    return writer != null && last == writer.issued() && !buffer.isShared && small.arePlentiful()
        ? writer
        : null;
  }

  private boolean tryReadBehind(CommandQueue writer, StagingBuffer staging, TransferRange range) {
    queues.lock(Deadline.NONE);
    try {
      if (writer.isClosing() || writer.isFull()) {
        return false;
      }
      enqueue(writer, staging, range, false);
      return true;
    } finally {
      queues.unlock();
    }
  }
}
