package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.fault.UnreadFaults;
import dev.kilncl.runtime.internal.process.Quiescence;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;

/** The part that an open context takes in the end of the process. */
final class AtExit implements Quiescence.Context {
  /** What reading the fault records may take beyond the deadline. */
  private static final long GRACE_NANOS = 500_000_000;

  private final Timelines timelines;
  private final LaunchLog log;

  /** Guarded by the lock of the timelines. */
  private boolean isReleased;

  AtExit(Timelines timelines, LaunchLog log) {
    this.timelines = timelines;
    this.log = log;
  }

  /** Needs the lock. */
  void noteReleased() {
    isReleased = true;
  }

  void drain(Deadline deadline) {
    if (!suspend(deadline)) {
      return;
    }
    try {
      if (!isReleased) {
        timelines.all().forEach(line -> await(line, deadline));
        timelines.requireSound();
        log.settleEnded(deadline.atLeast(GRACE_NANOS));
      }
    } catch (KilnTimeoutException e) {
      System.err.println(
          "Kiln: a kernel still holds "
              + timelines.resources.driver.title()
              + ", so whether the launches before it faulted is not known.");
    } catch (KilnException e) {
      UnreadFaults.log(e);
    } finally {
      timelines.unlock();
    }
  }

  @Override
  public boolean suspend(Deadline deadline) {
    try {
      timelines.lock(deadline);
      return true;
    } catch (KilnTimeoutException e) {
      return false;
    }
  }

  @Override
  public boolean isBusy() {
    return timelines.all().stream().anyMatch(line -> !allowsExit(line) && !line.hasGivenUp());
  }

  @Override
  public boolean isCompiling() {
    return timelines.all().stream().anyMatch(line -> line.fences.mayCompile(true));
  }

  @Override
  public boolean stop(Deadline deadline) {
    timelines.all().forEach(line -> line.fences.stopPolling(deadline));
    return timelines.all().stream().allMatch(this::allowsExit);
  }

  /** Only some drivers' exit handlers are known to leave a kernel alone. Intel's waits for it. */
  private boolean allowsExit(Timeline line) {
    DeviceInfo device = timelines.resources.driver.info();
    return line.isIdle()
        || ((device.isPocl() || device.isNvidia()) && !line.fences.mayCompile(false));
  }

  /** Does not wait behind work that somebody has stopped waiting for. */
  private void await(Timeline line, Deadline deadline) {
    try (Waiter waiter = new Waiter(line, Deadline.NONE)) {
      while (!line.isIdle() && !line.hasGivenUp() && deadline.remainingNanos() > 0) {
        waiter.pause(timelines.pace);
      }
    }
  }
}
