package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the launches of a context whose outcome is not known yet.
 *
 * <p>A launch that can fault takes a slot among its queue's fault records. From then on every
 * launch is logged, since it may compute from what the first one wrote. A wait reads the slots of
 * the launches that have ended, and replays those into the ledger. While no slot is in use, nothing
 * is logged or read.
 */
final class LaunchLog {
  /** What reading the records may take beyond the deadline, once the work itself is done. */
  private static final long GRACE_NANOS = 250_000_000;

  /** A logged launch. */
  static final class Ticket {
    /** Set by settling. */
    volatile @Nullable Fault fault;

    private final Timeline line;
    private final Footprint footprint;
    private final int slot;

    /** Null if the launch cannot fault. */
    private final @Nullable FaultDecoder decoder;

    private volatile boolean isKnown;
    private boolean isAwaited;
    private boolean isReplayed;

    private Ticket(
        Timeline line,
        Footprint footprint,
        int slot,
        @Nullable FaultDecoder decoder,
        boolean isAwaited) {
      this.line = line;
      this.footprint = footprint;
      this.slot = slot;
      this.decoder = decoder;
      this.isAwaited = isAwaited;
      isKnown = decoder == null;
    }
  }

  private final Timelines timelines;
  private final Transfers transfers;
  private final FaultLedger ledger;

  /** Guarded by the timelines' lock. */
  private final List<Ticket> pending = new ArrayList<>();

  private volatile boolean settled = true;

  LaunchLog(Timelines timelines, Transfers transfers, FaultLedger ledger) {
    this.timelines = timelines;
    this.transfers = transfers;
    this.ledger = ledger;
  }

  boolean isSettled() {
    return settled;
  }

  /** Takes the lock, after waiting for as long as a queue has no room for one more launch. */
  void lock(Timeline line, boolean canFault) {
    timelines.lock(Deadline.NONE);
    while (line.isFull() || line.faults.isFull(canFault)) {
      boolean mustSettle = line.faults.isFull(canFault);
      timelines.unlock();
      if (mustSettle) {
        settle(line, line.issued(), Deadline.NONE);
      } else {
        line.awaitRoom(Deadline.NONE);
      }
      timelines.lock(Deadline.NONE);
    }
  }

  /** Returns whether a command that cannot fault has to be added. Needs the lock. */
  boolean tracksMarks() {
    return !settled || !ledger.isEmpty();
  }

  /** Notes a command that cannot fault, but passes marks on. Needs the lock. */
  void add(Timeline line, Footprint footprint) {
    if (settled) {
      ledger.record(footprint, null);
      ledger.forgetClosedArrays();
    } else {
      append(new Ticket(line, footprint, -1, null, false));
    }
  }

  /** Notes a launch that was given its queue's next slot. Needs the lock. */
  Ticket add(Timeline line, Footprint footprint, FaultDecoder decoder, boolean isAwaited) {
    Ticket ticket = new Ticket(line, footprint, line.faults.take(), decoder, isAwaited);
    append(ticket);
    return ticket;
  }

  /** Notes a fault that the host has found in a launch, whatever the thread's interrupt status. */
  void add(Timeline line, Footprint footprint, Fault fault) {
    Ticket ticket = new Ticket(line, footprint, -1, null, false);
    ticket.fault = fault;
    timelines.lockUninterruptibly();
    try {
      append(ticket);
    } finally {
      timelines.unlock();
    }
  }

  /** Makes a launch's fault a deferred one, since its caller has stopped waiting. */
  void defer(Ticket ticket) {
    synchronized (ticket) {
      ticket.isAwaited = false;
      if (ticket.isReplayed && ticket.fault != null) {
        ledger.record(ticket.footprint, ticket.fault);
      }
    }
  }

  /** Waits for a position, and learns the outcome of every launch that has ended by then. */
  void settle(Timeline line, long position, Deadline deadline) {
    if (!settled
        && deadline.isNone()
        && position == line.issued()
        && transfers.small.arePlentiful()) {
      learn(line, position, true, deadline);
    }
    line.await(position, deadline);
    settleEnded(deadline.atLeast(GRACE_NANOS));
  }

  /** Learns the outcome of every launch that has ended. */
  void settleEnded(Deadline deadline) {
    if (settled) {
      return;
    }
    List<Ticket> ended = findEnded(deadline);
    for (Ticket ticket : ended) {
      if (!ticket.isKnown) {
        learn(ticket.line, ticket.footprint.position(), false, deadline);
      }
    }
    timelines.lock(deadline);
    try {
      for (int i = ended.size() - 1; i >= 0; i--) {
        replay(ended.get(i));
      }
      dropReplayed();
      settled = pending.isEmpty();
      if (settled && !ledger.isEmpty()) {
        ledger.forgetClosedArrays();
      }
    } finally {
      timelines.unlock();
    }
  }

  private void append(Ticket ticket) {
    pending.add(ticket);
    ticket.line.faults.tickets++;
    settled = false;
  }

  /** Goes from the newest back, so that what an ended launch depended on is seen to have ended. */
  private List<Ticket> findEnded(Deadline deadline) {
    List<Ticket> ended = new ArrayList<>();
    timelines.lock(deadline);
    try {
      for (int i = pending.size() - 1; i >= 0; i--) {
        Ticket ticket = pending.get(i);
        if (ticket.line.fences.hasEnded(ticket.footprint.position())) {
          ended.add(ticket);
        }
      }
      return ended;
    } finally {
      timelines.unlock();
    }
  }

  /**
   * Reads the slots of a queue's launches up to a position.
   *
   * @param behind whether to read on that queue, after them. Otherwise they must have ended
   */
  private void learn(Timeline line, long position, boolean behind, Deadline deadline) {
    List<Ticket> tickets = new ArrayList<>();
    int[] records;
    try (Stage stage = transfers.small.borrow(deadline)) {
      Timeline reader = line;
      if (behind) {
        timelines.lock(deadline);
      } else {
        reader = timelines.lockPrompt(line, deadline);
      }
      try {
        for (Ticket ticket : pending) {
          if (ticket.line == line && !ticket.isKnown && ticket.footprint.position() <= position) {
            tickets.add(ticket);
          }
        }
        if (tickets.isEmpty()) {
          return;
        }
        line.faults.read(transfers, reader, stage, tickets.get(0).slot, tickets.size());
      } finally {
        timelines.unlock();
      }
      stage.await(deadline);
      records = new int[tickets.size() * FaultDecoder.RECORD_INTS];
      ElementType.INT.unpack(stage.memory, records, 0, records.length);
    }
    conclude(tickets, records, deadline);
  }

  /** Decodes outside the lock, since that runs the constructors of users' exceptions. */
  private void conclude(List<Ticket> tickets, int[] records, Deadline deadline) {
    @Nullable Fault[] faults = new Fault[tickets.size()];
    for (int i = 0; i < faults.length; i++) {
      Ticket ticket = tickets.get(i);
      if (!ticket.isKnown) {
        faults[i] =
            Objects.requireNonNull(ticket.decoder)
                .fromRecord(records, i * FaultDecoder.RECORD_INTS);
      }
    }
    timelines.lock(deadline);
    try {
      for (int i = 0; i < faults.length; i++) {
        Ticket ticket = tickets.get(i);
        // If another thread was quicker, the slot may have been reused before it was read here.
        if (!ticket.isKnown) {
          // Kept first: if freeing fails, the slot is read again, and may be zero by then.
          if (faults[i] != null) {
            ticket.fault = faults[i];
          }
          ticket.line.faults.free(ticket.slot, ticket.fault != null);
          ticket.isKnown = true;
        }
      }
    } finally {
      timelines.unlock();
    }
  }

  /** The fault of a launch that waits never enters the ledger, where another could take it. */
  private void replay(Ticket ticket) {
    synchronized (ticket) {
      if (!ticket.isReplayed) {
        ticket.isReplayed = true;
        ticket.line.faults.tickets--;
        Fault deferred = ticket.isAwaited ? null : ticket.fault;
        if (deferred != null || !ledger.isEmpty()) {
          ledger.record(ticket.footprint, deferred);
        }
      }
    }
  }

  private void dropReplayed() {
    int kept = 0;
    for (Ticket ticket : pending) {
      if (!ticket.isReplayed) {
        pending.set(kept++, ticket);
      }
    }
    pending.subList(kept, pending.size()).clear();
  }
}
