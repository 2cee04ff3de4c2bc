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

  Unseen(Fault fault, long number, Footprint launch) {
    this.fault = fault;
    this.number = number;
    thread = launch.thread();
    queue = launch.queue();
    position = launch.position();
  }

  boolean isDueTo(Thread caller) {
    return state == State.DUE && thread.equals(caller);
  }

  /** Returns whether no {@code finish} will ever throw it. */
  boolean isOrphan() {
    return state != State.DUE || !thread.isAlive();
  }
}
