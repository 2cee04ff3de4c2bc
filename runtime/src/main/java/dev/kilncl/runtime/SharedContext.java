package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Closing;
import dev.kilncl.runtime.internal.memory.Ownership;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What the handles of one context share. Arrays and queues refer to it too, so a context that was
 * never closed is cleaned up only when none of its handles, arrays and launchers is reachable.
 */
final class SharedContext {
  final Device device;
  final Backend backend;

  private final AtomicInteger handles = new AtomicInteger(1);
  private final Ownership ownership;

  SharedContext(Device device, Backend backend) {
    this.device = device;
    this.backend = backend;
    ownership = Ownership.ofInternal(this, new Close(backend));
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
}
