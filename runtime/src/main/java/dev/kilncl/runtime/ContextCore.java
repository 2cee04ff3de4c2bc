package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Closing;
import dev.kilncl.runtime.internal.backend.TaskIsolation;
import dev.kilncl.runtime.internal.fault.UnreadFaults;
import dev.kilncl.runtime.internal.memory.Ownership;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What the handles of one context share. Arrays and queues refer to it too, so a context that was
 * never closed is cleaned up only when none of its handles, arrays and launchers is reachable.
 */
final class ContextCore {
  final Device device;
  final Backend backend;

  private final AtomicInteger handles = new AtomicInteger(1);
  private final Ownership ownership;

  /** Null unless the handles are those of unrelated tasks. */
  private final @Nullable TaskIsolation isolation;

  ContextCore(Device device, Backend backend) {
    this(device, backend, null, new Close(backend));
  }

  private ContextCore(
      Device device,
      Backend backend,
      @Nullable TaskIsolation isolation,
      Ownership.Release release) {
    this.device = device;
    this.backend = backend;
    this.isolation = isolation;
    ownership = Ownership.ofInternal(this, release);
  }

  static ContextCore forTasks(Device device, Backend backend) {
    return new ContextCore(device, backend, new TaskIsolation(backend), new Retire(backend));
  }

  boolean admitsTask() {
    return isolation != null && isolation.admits();
  }

  void closeHandle() {
    try {
      if (isolation != null) {
        isolation.leave();
      }
    } finally {
      release();
    }
  }

  void retain() {
    if (handles.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      throw new IllegalStateException("The context is closed");
    }
  }

  void release() {
    if (handles.decrementAndGet() == 0) {
      ownership.close();
    }
  }

  boolean isClosed() {
    return ownership.isClosed();
  }

  private record Close(Backend backend) implements Ownership.Release {
    @Override
    public void release(boolean dropped) {
      Closing.close(backend, !dropped);
    }
  }

  /** Whoever happens to be the last is not held up by other tasks' work, nor given their faults. */
  private record Retire(Backend backend) implements Ownership.Release {
    @Override
    public void release(boolean dropped) {
      try {
        Closing.close(backend, false);
      } catch (RuntimeException | Error e) {
        UnreadFaults.log(e);
      }
    }
  }
}
