package dev.kilncl.runtime.internal.opencl.fault;

import dev.kilncl.runtime.internal.backend.Prefetch;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.transfer.StagingBuffer;
import dev.kilncl.runtime.internal.waiting.Deadline;
import org.jspecify.annotations.Nullable;

/** Reads an element and the fault records so far behind a queue's launches, for a single wait. */
public final class ReadAhead implements Prefetch {
  private final LaunchLog log;
  private final StagingBuffer staging;
  private final int at;
  private LaunchLog.LoggedLaunch[] launches = {};

  private ReadAhead(LaunchLog log, StagingBuffer staging) {
    this.log = log;
    this.staging = staging;
    at = staging.memory.capacity() - Long.BYTES;
  }

  /** Takes the element's first byte. Returns null if staging buffers are too scarce to hold one. */
  public static @Nullable ReadAhead start(
      LaunchLog log, CommandQueue queue, DeviceBuffer buffer, long start) {
    if (!log.transfers.small.arePlentiful()) {
      return null;
    }
    ReadAhead read = new ReadAhead(log, log.transfers.small.borrow(Deadline.NONE));
    try {
      read.enqueue(queue, buffer, start);
      return read;
    } catch (RuntimeException | Error e) {
      read.close();
      throw e;
    }
  }

  private void enqueue(CommandQueue queue, DeviceBuffer buffer, long start) {
    log.lock(queue, false);
    try {
      launches = log.readSlots(queue, queue.issued(), queue, staging);
      log.transfers.enqueue(queue, staging, at, buffer, start, Long.BYTES, false);
      queue.start();
    } finally {
      log.queues.unlock();
    }
  }

  @Override
  public long await() {
    staging.await(Deadline.NONE);
    log.conclude(launches, staging, Deadline.NONE);
    log.settleEnded(Deadline.NONE);
    return staging.memory.getLong(at);
  }

  @Override
  public void close() {
    staging.close();
  }
}
