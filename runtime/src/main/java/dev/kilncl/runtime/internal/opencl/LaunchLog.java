package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Orders the launches of a queue, and remembers those whose outcome is not known yet.
 *
 * <p>A launch that can fault takes a slot among the fault records. From then on every launch is
 * logged, since it may compute from what the first one wrote. The next wait reads the used slots
 * once, and replays the log into the ledger. While no slot is in use, nothing is logged or read.
 */
final class LaunchLog {
  private static final int SLOTS = 256;
  private static final int MAX_PENDING = 1024;
  private static final int RECORD_BYTES = FaultDecoder.RECORD_INTS * Integer.BYTES;

  /** A logged launch. */
  static final class Ticket {
    /** The launch's fault record, or -1. */
    final int slot;

    /** Set by settling, for a caller that waits. */
    volatile @Nullable Fault fault;

    private final Call call;
    private final FaultDecoder decoder;
    private final Thread thread = Thread.currentThread();

    private Ticket(int slot, Call call, FaultDecoder decoder) {
      this.slot = slot;
      this.call = call;
      this.decoder = decoder;
    }
  }

  private final Resources resources;
  private final Staging staging;
  private final FaultLedger ledger;

  /** Held while setting arguments and enqueueing, and never while waiting for the device. */
  private final ReentrantLock order = new ReentrantLock();

  /** Held by the one thread that reads the records. Taken before {@link #order}. */
  private final ReentrantLock settling = new ReentrantLock();

  private final int[] copy = new int[SLOTS * FaultDecoder.RECORD_INTS];

  // Guarded by order. The slots from firstSlot up to nextSlot are in use.
  private final Deque<Ticket> pending = new ArrayDeque<>();
  private @Nullable Handle records;
  private int firstSlot;
  private int nextSlot;

  private volatile boolean settled = true;

  LaunchLog(Resources resources, Staging staging, FaultLedger ledger) {
    this.resources = resources;
    this.staging = staging;
    this.ledger = ledger;
  }

  /** Takes the lock, after settling for as long as there is no room for one more launch. */
  void lock(boolean canFault) {
    order.lock();
    while (pending.size() == MAX_PENDING || (canFault && nextSlot == SLOTS)) {
      order.unlock();
      settle();
      order.lock();
    }
  }

  void unlock() {
    order.unlock();
  }

  /** Notes a launch that is about to be enqueued under the lock. Null if it cannot fault. */
  @Nullable Ticket add(Call call, FaultDecoder decoder, boolean canFault) {
    if (canFault) {
      if (records == null) {
        records = resources.newBuffer((long) SLOTS * RECORD_BYTES, true);
      }
      Ticket ticket = new Ticket(nextSlot++, call, decoder);
      pending.add(ticket);
      settled = false;
      return ticket;
    }
    if (!call.hasDeviceArrays()) {
      return null;
    }
    if (!pending.isEmpty()) {
      pending.add(new Ticket(-1, call, decoder));
    } else if (!ledger.isEmpty()) {
      ledger.record(call.footprint(Thread.currentThread()), null);
      ledger.forgetClosedArrays();
    }
    return null;
  }

  /** Returns the buffer of fault records, which exists once a launch has taken a slot. */
  Handle records() {
    return Objects.requireNonNull(records);
  }

  /**
   * Learns the outcome of every launch so far.
   *
   * @return whether that meant waiting for all that was enqueued before this call
   */
  boolean settle() {
    if (settled) {
      return false;
    }
    settling.lock();
    try {
      int launches;
      int from;
      int to;
      order.lock();
      try {
        launches = pending.size();
        from = firstSlot;
        to = nextSlot;
      } finally {
        order.unlock();
      }
      if (from < to) {
        int ints = FaultDecoder.RECORD_INTS;
        staging.read(ElementType.INT, copy, records(), from * ints, (to - from) * ints);
      }
      replay(launches, from);
      return from < to;
    } finally {
      settling.unlock();
    }
  }

  private void replay(int launches, int firstCopied) {
    order.lock();
    try {
      for (int i = 0; i < launches; i++) {
        Ticket ticket = pending.getFirst();
        Fault fault = null;
        if (ticket.slot >= 0) {
          fault =
              ticket.decoder.fromRecord(
                  copy, (ticket.slot - firstCopied) * FaultDecoder.RECORD_INTS);
          if (fault != null) {
            resources.driver.zero(
                resources.queue, records(), (long) ticket.slot * RECORD_BYTES, RECORD_BYTES);
          }
          firstSlot++;
        }
        pending.removeFirst();
        deliver(ticket, fault);
      }
      if (firstSlot == nextSlot) {
        firstSlot = 0;
        nextSlot = 0;
      }
      settled = pending.isEmpty();
      if (settled && !ledger.isEmpty()) {
        ledger.forgetClosedArrays();
      }
    } finally {
      order.unlock();
    }
  }

  /** The fault of a launch that waits never enters the ledger, where another could take it. */
  private void deliver(Ticket ticket, @Nullable Fault fault) {
    ticket.fault = fault;
    Fault deferred = ticket.call.waits() ? null : fault;
    if (deferred != null || !ledger.isEmpty()) {
      ledger.record(ticket.call.footprint(ticket.thread), deferred);
    }
  }
}
