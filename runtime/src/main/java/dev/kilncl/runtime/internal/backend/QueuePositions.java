package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.List;

/** The work that some queues had at one moment. */
final class QueuePositions {
  private final List<? extends WorkQueue> queues;
  private final long[] positions;

  QueuePositions(List<? extends WorkQueue> queues, Deadline deadline) {
    this.queues = queues;
    positions = new long[queues.size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = queues.get(i).mark(deadline);
    }
  }

  /** Returns how far this reaches in a queue: -1 for one that is not part of it. */
  long position(Footprint.Queue queue) {
    int i = queues.indexOf(queue);
    return i < 0 ? -1 : positions[i];
  }

  /** Returns whether {@link #settle} would end at once. */
  boolean isDue() {
    boolean isDone = true;
    for (int i = 0; i < positions.length; i++) {
      if (queues.get(i).isAbandoned()) {
        return true;
      }
      isDone &= queues.get(i).poll(positions[i]);
    }
    return isDone;
  }

  /** Waits for the work, and brings the ledger up to date with it. */
  void settle(Backend backend, Deadline deadline) {
    try {
      for (int i = 0; i < positions.length; i++) {
        backend.settle(queues.get(i), positions[i], deadline);
      }
    } catch (KilnTimeoutException | KilnInterruptedException e) {
      giveUp();
      throw e;
    }
  }

  /** Notes that somebody has stopped waiting, so that closing will not wait either. */
  void giveUp() {
    for (int i = 0; i < positions.length; i++) {
      queues.get(i).giveUp(positions[i]);
    }
  }
}
