package dev.kilncl.runtime.internal.waiting;

/** Something to do once a condition holds, with no thread of the application waiting for it. */
public interface Chore extends Runnable {
  /** Asked again and again, on a thread that all chores share: must not block. */
  boolean isDue();
}
