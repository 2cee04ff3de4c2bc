package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Traits;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import java.util.ArrayList;
import java.util.List;

/**
 * The records in which the launches of one queue leave their faults. They are taken and freed in
 * the queue's order, under the lock of the {@link Timelines}.
 *
 * <p>Another queue reads them while this one goes on. So each is a buffer of its own, unless the
 * driver lets queues share one.
 */
final class FaultSlots {
  static final int RECORD_BYTES = FaultDecoder.RECORD_INTS * Integer.BYTES;

  private static final int PLACE_BYTES = 64;
  private static final int SLOTS = 256;
  private static final int MAX_TICKETS = 1024;

  /** How many of the queue's launches are in the log. */
  int tickets;

  private final Timeline line;
  private final Resources resources;
  private final Traits traits;
  private final int slotsPerBuffer;

  /** Made on first need. */
  private final List<Block> buffers = new ArrayList<>();

  private int next;
  private int inUse;

  FaultSlots(Timeline line, Timelines timelines) {
    this.line = line;
    resources = timelines.resources;
    traits = timelines.traits;
    slotsPerBuffer = traits.sharesBuffers() ? SLOTS : 1;
  }

  boolean isFull(boolean needsSlot) {
    return tickets >= MAX_TICKETS || (needsSlot && next == SLOTS);
  }

  /** Returns the buffer of the slot that {@link #take} will take, for the launch being bound. */
  Handle bindNext(Bindings bindings) {
    if (next / slotsPerBuffer == buffers.size()) {
      buffers.add(newBuffer());
    }
    Block buffer = buffer(next);
    return traits.sharesBuffers() ? buffer.buffer : bindings.add(buffer, true);
  }

  /** Returns the place of that slot in its buffer, in the units that an entry takes. */
  int nextInBuffer() {
    return (int) (start(next) / PLACE_BYTES);
  }

  /** Enqueues the reading of neighbouring slots into a stage. */
  void read(Transfers transfers, Timeline reader, Stage stage, int first, int count) {
    int step = Math.min(count, slotsPerBuffer);
    for (int done = 0; done < count; done += step) {
      int slot = first + done;
      transfers.enqueue(
          reader,
          stage,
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
  void dispose(BufferPool pool) {
    for (Block buffer : buffers) {
      buffer.isShared = true;
      pool.giveBack(buffer);
    }
    buffers.clear();
  }

  private Block newBuffer() {
    long bytes = (long) slotsPerBuffer * RECORD_BYTES;
    Handle buffer = resources.ownHelper(resources.driver.createBuffer(resources.context, bytes));
    Block block = new Block(buffer, 0, traits);
    try {
      zero(block, 0, bytes);
    } catch (RuntimeException | Error e) {
      resources.release(buffer);
      throw e;
    }
    return block;
  }

  private void zero(Block buffer, long start, long bytes) {
    buffer.fill(resources.driver, line, start, start + bytes, 0, Integer.BYTES);
  }

  private Block buffer(int slot) {
    return buffers.get(slot / slotsPerBuffer);
  }

  private long start(int slot) {
    return (long) (slot % slotsPerBuffer) * RECORD_BYTES;
  }
}
