package dev.kilncl.runtime.internal.waiting;

/** Something to do once a condition holds, with no thread of the application waiting for it. */
public interface DeferredTask extends Runnable {
  /** Asked again and again, on a thread that all tasks share: must not block. */
  boolean isDue();
}
