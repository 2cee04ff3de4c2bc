package dev.kilncl.runtime.internal.opencl.fault;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.fault.UnreadFaults;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.process.Quiescence;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;

/** The part that an open context takes in the end of the process. */
public final class AtExit implements Quiescence.Context {
  /** What reading the fault records may take beyond the deadline. */
  private static final long GRACE_NANOS = 500_000_000;

  private final Queues queues;
  private final LaunchLog log;

  /** Guarded by the lock of the queues. */
  private boolean isReleased;

  public AtExit(Queues queues, LaunchLog log) {
    this.queues = queues;
    this.log = log;
  }

  /** Needs the lock. */
  public void noteReleased() {
    isReleased = true;
  }

  public void drain(Deadline deadline) {
    if (!suspend(deadline)) {
      return;
    }
    try {
      if (!isReleased) {
        queues.all().forEach(queue -> await(queue, deadline));
        queues.requireSound();
        log.settleEnded(deadline.atLeast(GRACE_NANOS));
      }
    } catch (KilnTimeoutException e) {
      System.err.println(
          "Kiln: a kernel still holds "
              + queues.resources.driver.title()
              + ", so whether the launches before it faulted is not known.");
    } catch (KilnException e) {
      UnreadFaults.log(e);
    } finally {
      queues.unlock();
    }
  }

  @Override
  public boolean suspend(Deadline deadline) {
    try {
      queues.lock(deadline);
      return true;
    } catch (KilnTimeoutException e) {
      return false;
    }
  }

  @Override
  public boolean isBusy() {
    return queues.all().stream().anyMatch(queue -> !allowsExit(queue) && !queue.hasGivenUp());
  }

  @Override
  public boolean isCompiling() {
    return queues.all().stream().anyMatch(queue -> queue.fences.mayCompile(true));
  }

  @Override
  public boolean stop(Deadline deadline) {
    queues.all().forEach(queue -> queue.fences.stopPolling(deadline));
    return queues.all().stream().allMatch(this::allowsExit);
  }

  /** Only some drivers' exit handlers are known to leave a kernel alone. Intel's waits for it. */
  private boolean allowsExit(CommandQueue queue) {
    DeviceInfo device = queues.resources.driver.info();
    return queue.isIdle()
        || ((device.isPocl() || device.isNvidia()) && !queue.fences.mayCompile(false));
  }

  /** Does not wait behind work that somebody has stopped waiting for. */
  private void await(CommandQueue queue, Deadline deadline) {
    try (Waiter waiter = new Waiter(queue, Deadline.NONE)) {
      while (!queue.isIdle() && !queue.hasGivenUp() && deadline.remainingNanos() > 0) {
        waiter.pause(queues.pace);
      }
    }
  }
}
