package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceQueue;
import dev.kilncl.runtime.internal.Bridge;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.WorkQueue;

/** The kernels of one class, bound to one queue. Any number of threads may share it. */
public final class Launchpad {
  final Backend backend;
  final WorkQueue queue;

  /** The context or the queue that this was made on, which must be open for a launch. */
  private final Object handle;

  private final Links links;

  Launchpad(Object handle, KernelClass kernels) {
    this.handle = handle;
    backend = requireOpen(handle);
    queue = handle instanceof DeviceQueue own ? Bridge.get().workQueue(own) : backend.mainQueue();
    links = kernels.linksTo(backend);
  }

  /**
   * Starts a launch, which the caller must close.
   *
   * @param kernel the kernel's position among the signatures of its {@link KernelClass}
   * @throws IllegalStateException if the context or the queue is closed
   */
  public Launch prepare(int kernel) {
    return new Launch(this, requireOpen(handle), kernel, links.kernels.get(kernel));
  }

  private static Backend requireOpen(Object handle) {
    return handle instanceof DeviceQueue own
        ? Bridge.get().backend(own)
        : Bridge.get().backend((DeviceContext) handle);
  }

  Executable executable(int kernel) {
    return links.executable(kernel);
  }
}
