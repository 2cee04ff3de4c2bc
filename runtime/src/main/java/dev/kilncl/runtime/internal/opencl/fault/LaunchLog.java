package dev.kilncl.runtime.internal.opencl.fault;

import dev.kilncl.runtime.internal.backend.Outcome;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.opencl.transfer.StagingBuffer;
import dev.kilncl.runtime.internal.opencl.transfer.Transfers;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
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
public final class LaunchLog {
  /** What reading the records may take beyond the deadline, once the work itself is done. */
  private static final long GRACE_NANOS = 250_000_000;

  private static final LoggedLaunch[] NONE = {};

  /** A logged launch. */
  public final class LoggedLaunch implements Outcome {
    /** Set by settling. */
    private volatile @Nullable Fault fault;

    private final CommandQueue queue;
    private final FaultSlots slots;
    private final Footprint footprint;
    private final int slot;

    /** Null if the launch cannot fault. */
    private final @Nullable FaultDecoder decoder;

    private volatile boolean isKnown;
    private boolean isAwaited;
    private boolean isReplayed;

    private LoggedLaunch(
        FaultSlots slots,
        Footprint footprint,
        int slot,
        @Nullable FaultDecoder decoder,
        boolean isAwaited) {
      this.slots = slots;
      queue = slots.queue;
      this.footprint = footprint;
      this.slot = slot;
      this.decoder = decoder;
      this.isAwaited = isAwaited;
      isKnown = decoder == null;
    }

    @Override
    public long position() {
      return footprint.position;
    }

    @Override
    public boolean isKnown() {
      return isKnown;
    }

    @Override
    public @Nullable Fault fault() {
      return fault;
    }

    @Override
    public synchronized void defer() {
      isAwaited = false;
      if (isReplayed && fault != null) {
        ledger.record(footprint, fault);
      }
    }
  }

  final Queues queues;
  final Transfers transfers;
  private final FaultLedger ledger;

  // Guarded by the lock of the queues.
  private final IdentityHashMap<CommandQueue, FaultSlots> slots = new IdentityHashMap<>();
  private @Nullable FaultSlots latest;
  private final List<LoggedLaunch> pending = new ArrayList<>();

  private volatile boolean settled = true;

  public LaunchLog(Queues queues, Transfers transfers, FaultLedger ledger) {
    this.queues = queues;
    this.transfers = transfers;
    this.ledger = ledger;
  }

  public boolean isSettled() {
    return settled;
  }

  /** Returns a queue's fault records. Needs the lock. */
  public FaultSlots slots(CommandQueue queue) {
    FaultSlots own = find(queue);
    if (own == null) {
      own = new FaultSlots(queue, queues);
      slots.put(queue, own);
    }
    latest = own;
    return own;
  }

  private @Nullable FaultSlots find(CommandQueue queue) {
    return latest != null && latest.queue == queue ? latest : slots.get(queue);
  }

  /** Forgets a closed queue's records, and returns them if it has any. Needs the lock. */
  public @Nullable FaultSlots remove(CommandQueue queue) {
    latest = null;
    return slots.remove(queue);
  }

  /** Returns whether a queue must be settled before it takes another command. Needs the lock. */
  public boolean isFull(CommandQueue queue, boolean canFault) {
    FaultSlots own = find(queue);
    return own != null && own.isFull(canFault);
  }

  /** Takes the lock, after waiting for as long as a queue has no room for one more launch. */
  public void lock(CommandQueue queue, boolean canFault) {
    queues.lock(Deadline.NONE);
    while (queue.isFull() || isFull(queue, canFault)) {
      boolean mustSettle = isFull(queue, canFault);
      queues.unlock();
      if (mustSettle) {
        settle(queue, queue.issued(), Deadline.NONE);
      } else {
        queue.awaitRoom(Deadline.NONE);
      }
      queues.lock(Deadline.NONE);
    }
  }

  /** Returns whether a command that cannot fault has to be added. Needs the lock. */
  public boolean tracksMarks() {
    return !settled || !ledger.isEmpty();
  }

  /** Notes a command that cannot fault, but passes marks on. Needs the lock. */
  public void add(CommandQueue queue, Footprint footprint) {
    if (settled) {
      ledger.record(footprint, null);
      ledger.forgetClosedArrays();
    } else {
      append(new LoggedLaunch(slots(queue), footprint, -1, null, false));
    }
  }

  /** Notes a launch that was given its queue's next slot. Needs the lock. */
  public LoggedLaunch add(
      CommandQueue queue, Footprint footprint, FaultDecoder decoder, boolean isAwaited) {
    FaultSlots own = slots(queue);
    LoggedLaunch launch = new LoggedLaunch(own, footprint, own.take(), decoder, isAwaited);
    append(launch);
    return launch;
  }

  /** Notes a fault that the host has found in a launch, whatever the thread's interrupt status. */
  public void add(CommandQueue queue, Footprint footprint, Fault fault) {
    queues.lockUninterruptibly();
    try {
      LoggedLaunch launch = new LoggedLaunch(slots(queue), footprint, -1, null, false);
      launch.fault = fault;
      append(launch);
    } finally {
      queues.unlock();
    }
  }

  /** Waits for a position, and learns the outcome of every launch that has ended by then. */
  public void settle(CommandQueue queue, long position, Deadline deadline) {
    if (!settled
        && deadline.isNone()
        && position == queue.issued()
        && transfers.small.arePlentiful()) {
      learn(queue, position, true, deadline);
    }
    queue.await(position, deadline);
    settleEnded(deadline.atLeast(GRACE_NANOS));
  }

  /** Learns the outcome of every launch that has ended. */
  public void settleEnded(Deadline deadline) {
    if (settled) {
      return;
    }
    LoggedLaunch[] ended = findEnded(deadline);
    for (LoggedLaunch launch : ended) {
      if (!launch.isKnown) {
        learn(launch.queue, launch.footprint.position, false, deadline);
      }
    }
    queues.lock(deadline);
    try {
      for (int i = ended.length - 1; i >= 0; i--) {
        replay(ended[i]);
      }
      dropReplayed();
      settled = pending.isEmpty();
      if (settled && !ledger.isEmpty()) {
        ledger.forgetClosedArrays();
      }
    } finally {
      queues.unlock();
    }
  }

  private void append(LoggedLaunch launch) {
    pending.add(launch);
    launch.slots.launches++;
    if (settled) {
      settled = false;
    }
  }

  /** Goes from the newest back, so that what an ended launch depended on is seen to have ended. */
  private LoggedLaunch[] findEnded(Deadline deadline) {
    queues.lock(deadline);
    try {
      LoggedLaunch[] all = pending.toArray(NONE);
      LoggedLaunch[] ended = new LoggedLaunch[all.length];
      int count = 0;
      for (int i = all.length - 1; i >= 0; i--) {
        LoggedLaunch launch = all[i];
        long position = launch.footprint.position;
        if ((count > 0
                && ended[count - 1].queue == launch.queue
                && ended[count - 1].footprint.position >= position)
            || launch.queue.fences.hasEnded(position)) {
          ended[count++] = launch;
        }
      }
      return Arrays.copyOf(ended, count);
    } finally {
      queues.unlock();
    }
  }

  /**
   * Reads the slots of a queue's launches up to a position.
   *
   * @param behind whether to read on that queue, after them. Otherwise they must have ended
   */
  private void learn(CommandQueue queue, long position, boolean behind, Deadline deadline) {
    try (StagingBuffer staging = transfers.small.borrow(deadline)) {
      CommandQueue reader = queue;
      if (behind) {
        queues.lock(deadline);
      } else {
        reader = queues.lockPrompt(queue, deadline);
      }
      LoggedLaunch[] launches;
      try {
        launches = readSlots(queue, position, reader, staging);
      } finally {
        queues.unlock();
      }
      if (launches.length > 0) {
        staging.await(deadline);
        conclude(launches, staging, deadline);
      }
    }
  }

  /** Enqueues the reading, and returns the launches whose outcome it tells. Needs the lock. */
  LoggedLaunch[] readSlots(
      CommandQueue queue, long position, CommandQueue reader, StagingBuffer staging) {
    List<LoggedLaunch> launches = new ArrayList<>();
    for (LoggedLaunch launch : pending.toArray(NONE)) {
      if (launch.queue == queue && !launch.isKnown && launch.footprint.position <= position) {
        launches.add(launch);
      }
    }
    if (!launches.isEmpty()) {
      LoggedLaunch first = launches.get(0);
      first.slots.read(transfers, reader, staging, first.slot, launches.size());
    }
    return launches.toArray(NONE);
  }

  /**
   * Takes the records that have arrived. Decodes outside the lock, since that runs the constructors
   * of users' exceptions.
   */
  void conclude(LoggedLaunch[] launches, StagingBuffer staging, Deadline deadline) {
    int[] records = new int[launches.length * FaultDecoder.RECORD_INTS];
    ElementType.INT.unpack(staging.memory, records, 0, records.length);
    @Nullable Fault[] faults = new Fault[launches.length];
    for (int i = 0; i < faults.length; i++) {
      LoggedLaunch launch = launches[i];
      if (!launch.isKnown) {
        faults[i] =
            Objects.requireNonNull(launch.decoder)
                .fromRecord(records, i * FaultDecoder.RECORD_INTS);
      }
    }
    queues.lock(deadline);
    try {
      for (int i = 0; i < faults.length; i++) {
        LoggedLaunch launch = launches[i];
        // If another thread was quicker, the slot may have been reused before it was read here.
        if (!launch.isKnown) {
          // Kept first: if freeing fails, the slot is read again, and may be zero by then.
          if (faults[i] != null) {
            launch.fault = faults[i];
          }
          launch.slots.free(launch.slot, launch.fault != null);
          launch.isKnown = true;
        }
      }
    } finally {
      queues.unlock();
    }
  }

  /** The fault of a launch that waits never enters the ledger, where another could take it. */
  private void replay(LoggedLaunch launch) {
    synchronized (launch) {
      if (!launch.isReplayed) {
        launch.isReplayed = true;
        launch.slots.launches--;
        Fault deferred = launch.isAwaited ? null : launch.fault;
        if (deferred != null || !ledger.isEmpty()) {
          ledger.record(launch.footprint, deferred);
        }
      }
    }
  }

  private void dropReplayed() {
    LoggedLaunch[] all = pending.toArray(NONE);
    pending.clear();
    for (LoggedLaunch launch : all) {
      if (!launch.isReplayed) {
        pending.add(launch);
      }
    }
  }
}
