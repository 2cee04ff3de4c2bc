package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceQueue;
import dev.kilncl.runtime.internal.Bridge;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The kernels of one class, bound to one queue. Any number of threads may share it. */
public final class Launchpad {
  final Backend backend;
  final WorkQueue queue;

  /** The context or the queue that this was made on, which must be open for a launch. */
  private final Object handle;

  private final List<CompiledKernel> kernels;
  private final AtomicReferenceArray<@Nullable Executable> linked;

  Launchpad(Object handle, List<CompiledKernel> kernels) {
    this.handle = handle;
    this.kernels = kernels;
    backend = requireOpen(handle);
    queue = handle instanceof DeviceQueue own ? Bridge.get().workQueue(own) : backend.mainQueue();
    linked = new AtomicReferenceArray<>(kernels.size());
  }

  /**
   * Starts a launch, which the caller must close.
   *
   * @param kernel the kernel's position among the signatures of its {@link KernelClass}
   * @throws IllegalStateException if the context or the queue is closed
   */
  public Launch prepare(int kernel) {
    return new Launch(this, requireOpen(handle), kernel, kernels.get(kernel));
  }

  private static Backend requireOpen(Object handle) {
    return handle instanceof DeviceQueue own
        ? Bridge.get().backend(own)
        : Bridge.get().backend((DeviceContext) handle);
  }

  /** Threads that race here get equivalent executables, over one built program. */
  Executable executable(int kernel) {
    Executable executable = linked.get(kernel);
    if (executable == null) {
      kernels.get(kernel).needs().check();
      executable = backend.link(kernels.get(kernel));
      linked.set(kernel, executable);
    }
    return executable;
  }
}
