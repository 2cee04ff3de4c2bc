package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The kernels of one class in one context, each readied at its first launch. */
final class Links {
  final Backend backend;
  final List<CompiledKernel> kernels;
  private final AtomicReferenceArray<@Nullable Executable> linked;

  Links(Backend backend, List<CompiledKernel> kernels) {
    this.backend = backend;
    this.kernels = kernels;
    linked = new AtomicReferenceArray<>(kernels.size());
  }

  /** Threads that race here get equivalent executables, over one built program. */
  Executable executable(int kernel) {
    Executable executable = linked.get(kernel);
    if (executable == null) {
      kernels.get(kernel).copiedCode().check();
      executable = backend.link(kernels.get(kernel));
      linked.set(kernel, executable);
    }
    return executable;
  }
}
