package dev.kilncl.runtime.internal.waiting;

import java.util.concurrent.locks.LockSupport;

/**
 * The operating system's clock, and its ways of letting time pass between two polls.
 *
 * <p>On Windows {@code parkNanos} ends only at a tick of the system's timer, which is 15.6 ms. For
 * the length of a short {@code Thread.sleep}, and no longer, HotSpot makes that tick 1 ms.
 */
public class Scheduler {
  static final long WINDOWS_TICK_NANOS = 15_625_000;

  public static final Scheduler SYSTEM =
      new Scheduler(
          System.getProperty("os.name", "").startsWith("Windows") ? WINDOWS_TICK_NANOS : 0);

  /** By how much a park may overshoot, or 0 where that does not matter. */
  final long tickNanos;

  Scheduler(long tickNanos) {
    this.tickNanos = tickNanos;
  }

  /**
   * Blocks for about this long, or for about a millisecond if a park cannot be so short. It may
   * return early, and does on an interrupt, whose status stays set.
   */
  public final void nap(Object blocker, long nanos) {
    if (nanos >= tickNanos) {
      park(blocker, nanos);
      return;
    }
    try {
      sleepOneMillisecond();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  long nanoTime() {
    return System.nanoTime();
  }

  void park(Object blocker, long nanos) {
    LockSupport.parkNanos(blocker, nanos);
  }

  void sleepOneMillisecond() throws InterruptedException {
    Thread.sleep(1);
  }

  @SuppressWarnings("ThreadPriorityCheck") // A nap takes several times as long as a short kernel.
  void yieldCore() {
    Thread.yield();
  }
}
