package dev.kilncl.runtime.internal.profile;

import java.util.concurrent.atomic.AtomicLong;

/** A row of the timeline: a thread, or a queue of an OpenCL device. */
public record Track(long id, String name, boolean isQueue) {
  private static final AtomicLong QUEUES = new AtomicLong();

  public static Track newQueue() {
    long id = QUEUES.incrementAndGet();
    return new Track(id, "queue " + id, true);
  }

  @SuppressWarnings("deprecation") // Java 17 lacks its successor.
  public static Track ofThisThread() {
    Thread thread = Thread.currentThread();
    return new Track(thread.getId(), thread.getName(), false);
  }
}
