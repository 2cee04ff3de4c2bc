package dev.kilncl.runtime.internal.waiting;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A moment after which a wait gives up. */
public final class Deadline {
  public static final Deadline NONE = new Deadline(Long.MAX_VALUE, Duration.ZERO);

  /** Even a device that is idle needs a moment to say so. */
  private static final long LEAST_NANOS = 1_000_000;

  private final long start = System.nanoTime();
  private final long nanos;
  private final Duration asked;

  private Deadline(long nanos, Duration asked) {
    this.nanos = nanos;
    this.asked = asked;
  }

  public static Deadline after(Duration timeout) {
    return new Deadline(Math.max(TimeUnit.NANOSECONDS.convert(timeout), LEAST_NANOS), timeout);
  }

  public boolean isNone() {
    return nanos == Long.MAX_VALUE;
  }

  /** Returns this deadline, or a later one if less than the given time is left. */
  public Deadline atLeast(long leastNanos) {
    return remainingNanos() >= leastNanos ? this : new Deadline(leastNanos, asked);
  }

  public long remainingNanos() {
    return isNone() ? nanos : nanos - (System.nanoTime() - start);
  }

  @Override
  public String toString() {
    return TimeUnit.MILLISECONDS.convert(asked) + " ms";
  }
}
