package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import org.jspecify.annotations.Nullable;

/**
 * The records in which the launches of one queue leave their faults. They are taken and freed in
 * the queue's order, under the lock of the {@link Timelines}.
 */
final class FaultSlots {
  static final int RECORD_BYTES = FaultDecoder.RECORD_INTS * Integer.BYTES;

  private static final int SLOTS = 256;
  private static final int MAX_TICKETS = 1024;

  /** How many of the queue's launches are in the log. */
  int tickets;

  private final Timeline line;
  private final Resources resources;
  private @Nullable Block records;
  private int next;
  private int inUse;

  FaultSlots(Timeline line, Resources resources) {
    this.line = line;
    this.resources = resources;
  }

  boolean isFull(boolean needsSlot) {
    return tickets >= MAX_TICKETS || (needsSlot && next == SLOTS);
  }

  /** Returns the records, which are made on first need. */
  Block records() {
    if (records == null) {
      Handle buffer =
          resources.ownHelper(
              resources.driver.createBuffer(resources.context, (long) SLOTS * RECORD_BYTES));
      Block block = new Block(buffer, 0);
      try {
        block.fill(resources.driver, line, 0, (long) SLOTS * RECORD_BYTES, 0, Integer.BYTES);
      } catch (RuntimeException | Error e) {
        resources.release(buffer);
        throw e;
      }
      records = block;
    }
    return records;
  }

  /** Returns the slot that {@link #take} will take. */
  int next() {
    return next;
  }

  int take() {
    inUse++;
    return next++;
  }

  void free(int slot, boolean holdsFault) {
    if (holdsFault) {
      records()
          .fill(
              resources.driver,
              line,
              (long) slot * RECORD_BYTES,
              (slot + 1L) * RECORD_BYTES,
              0,
              Integer.BYTES);
    }
    if (--inUse == 0) {
      next = 0;
    }
  }

  /** Hands the records to the pool, which knows when a buffer may be released. */
  void dispose(BufferPool pool) {
    if (records != null) {
      records.isShared = true;
      pool.giveBack(records);
    }
  }
}
