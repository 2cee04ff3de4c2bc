package dev.kilncl.runtime.internal.fault;

/** A fault that has not been thrown yet. Guarded by its {@link FaultLedger}. */
final class Unseen {
  /** Who can still get the fault. */
  enum State {
    /** A read of what it marks, its thread's {@code finish}, and closing the context. */
    DUE,
    /** Only a read: a future carries it, or it has been logged. */
    REPORTED,
    /** Nobody. Its marks mean nothing, and go when they are next looked at. */
    SEEN
  }

  final Fault fault;
  final long number;
  final Thread thread;
  final Footprint.Queue queue;
  final long position;
  State state = State.DUE;

  /** The number of the last fault that has joined this one. */
  long lastNumber;

  Unseen(Fault fault, long number, Footprint launch) {
    this.fault = fault;
    this.number = number;
    lastNumber = number;
    thread = launch.thread;
    queue = launch.queue;
    position = launch.position;
  }

  boolean isDueTo(Thread caller) {
    return state == State.DUE && thread.equals(caller);
  }

  /** Takes in a later fault, which is then thrown with this one. */
  void join(Unseen later) {
    fault.suppress(later.fault);
    lastNumber = Math.max(lastNumber, later.lastNumber);
  }
}
