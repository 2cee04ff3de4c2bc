package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.waiting.Awaited;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one device's context for {@link DeviceContext#shared}, and replaces it when it is unfit.
 */
final class ResidentContext implements Awaited {
  private final Device device;
  private final ReentrantLock lock = new ReentrantLock();

  /** Holds one reference. Guarded by the lock. */
  private @Nullable ContextCore current;

  ResidentContext(Device device) {
    this.device = device;
  }

  /** Returns the context, with a reference for the caller. */
  ContextCore acquire() {
    Waiter.lock(lock, this, Deadline.NONE);
    try {
      ContextCore context = current;
      if (context != null && !context.admitsTask()) {
        current = null;
        Log.warn(
            "The shared context on "
                + device.name()
                + " has failed, or is busy with work that nobody waits for. A new one replaces it.");
        context.release();
        context = null;
      }
      if (context == null) {
        context = ContextCore.forTasks(device, device.openBackend());
        current = context;
      }
      context.retain();
      return context;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public String describeWait() {
    return "the shared context on " + device.name();
  }
}
