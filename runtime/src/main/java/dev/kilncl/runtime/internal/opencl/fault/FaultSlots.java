package dev.kilncl.runtime.internal.opencl.fault;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Traits;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import dev.kilncl.runtime.internal.opencl.buffer.BufferPool;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.opencl.queue.Resources;
import dev.kilncl.runtime.internal.opencl.transfer.StagingBuffer;
import dev.kilncl.runtime.internal.opencl.transfer.Transfers;
import java.util.ArrayList;
import java.util.List;

/**
 * The records in which the launches of one queue leave their faults. They are taken and freed in
 * the queue's order, under the lock of the {@link Queues}.
 *
 * <p>Another queue reads them while this one goes on. So each is a buffer of its own, unless the
 * driver lets queues share one.
 */
public final class FaultSlots {
  static final int RECORD_BYTES = FaultDecoder.RECORD_INTS * Integer.BYTES;

  private static final int PLACE_BYTES = 64;
  private static final int SLOTS = 256;
  private static final int MAX_LAUNCHES = 1024;

  /** How many of the queue's launches are in the log. */
  int launches;

  final CommandQueue queue;
  private final Resources resources;
  private final Traits traits;
  private final int slotsPerBuffer;

  /** Made on first need. */
  private final List<DeviceBuffer> buffers = new ArrayList<>();

  private int next;
  private int inUse;

  FaultSlots(CommandQueue queue, Queues queues) {
    this.queue = queue;
    resources = queues.resources;
    traits = queues.traits;
    slotsPerBuffer = traits.sharesBuffers() ? SLOTS : 1;
  }

  boolean isFull(boolean needsSlot) {
    return launches >= MAX_LAUNCHES || (needsSlot && next == SLOTS);
  }

  /** Returns the buffer of the slot that {@link #take} will take, for the launch being bound. */
  public DeviceBuffer nextBuffer() {
    if (next / slotsPerBuffer == buffers.size()) {
      buffers.add(newBuffer());
    }
    return buffer(next);
  }

  /** Returns the place of that slot in its buffer, in the units that an entry takes. */
  public int nextInBuffer() {
    return (int) (start(next) / PLACE_BYTES);
  }

  /** Enqueues the reading of neighbouring slots into a staging buffer. */
  void read(Transfers transfers, CommandQueue reader, StagingBuffer staging, int first, int count) {
    int step = Math.min(count, slotsPerBuffer);
    for (int done = 0; done < count; done += step) {
      int slot = first + done;
      transfers.enqueue(
          reader,
          staging,
          done * RECORD_BYTES,
          buffer(slot),
          start(slot),
          step * RECORD_BYTES,
          false);
    }
  }

  int take() {
    inUse++;
    return next++;
  }

  void free(int slot, boolean holdsFault) {
    if (holdsFault) {
      zero(buffer(slot), start(slot), RECORD_BYTES);
    }
    if (--inUse == 0) {
      next = 0;
    }
  }

  /** Hands the records to the pool, which knows when a buffer may be released. */
  public void dispose(BufferPool pool) {
    for (DeviceBuffer buffer : buffers) {
      buffer.isShared = true;
      pool.giveBack(buffer);
    }
    buffers.clear();
  }

  private DeviceBuffer newBuffer() {
    long bytes = (long) slotsPerBuffer * RECORD_BYTES;
    Handle buffer = resources.ownHelper(resources.driver.createBuffer(resources.context, bytes));
    DeviceBuffer records = new DeviceBuffer(buffer, 0, traits);
    try {
      zero(records, 0, bytes);
    } catch (RuntimeException | Error e) {
      resources.release(buffer);
      throw e;
    }
    return records;
  }

  private void zero(DeviceBuffer buffer, long start, long bytes) {
    buffer.fill(resources.driver, queue, start, start + bytes, 0, Integer.BYTES);
  }

  private DeviceBuffer buffer(int slot) {
    return buffers.get(slot / slotsPerBuffer);
  }

  private long start(int slot) {
    return (long) (slot % slotsPerBuffer) * RECORD_BYTES;
  }
}
