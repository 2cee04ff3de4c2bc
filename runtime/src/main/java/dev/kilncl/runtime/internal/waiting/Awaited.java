package dev.kilncl.runtime.internal.waiting;

/** Something that a thread may wait for. */
public interface Awaited {
  /** Completes the words "waiting for". Must not block. */
  String describeWait();
}
