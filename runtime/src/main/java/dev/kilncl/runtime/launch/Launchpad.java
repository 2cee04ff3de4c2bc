package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.internal.Bridge;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The kernels of one class, bound to one context. Any number of threads may share it. */
public final class Launchpad {
  private final DeviceContext context;
  private final Backend backend;
  private final List<CompiledKernel> kernels;
  private final AtomicReferenceArray<@Nullable Executable> linked;

  Launchpad(DeviceContext context, List<CompiledKernel> kernels) {
    this.context = context;
    this.kernels = kernels;
    backend = Bridge.get().backend(context);
    linked = new AtomicReferenceArray<>(kernels.size());
  }

  /**
   * Starts a launch, which the caller must close.
   *
   * @param kernel the kernel's position among the signatures of its {@link KernelClass}
   * @throws IllegalStateException if the context is closed
   */
  public Launch prepare(int kernel) {
    return new Launch(this, Bridge.get().backend(context), kernel, kernels.get(kernel));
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
