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
    linked = new AtomicReferenceArray<>(2 * kernels.size());
  }

  /** Threads that race here get equivalent executables, over one built program. */
  Executable executable(int kernel, boolean hasAliases) {
    int slot = 2 * kernel + (hasAliases ? 1 : 0);
    Executable executable = linked.get(slot);
    if (executable == null) {
      kernels.get(kernel).copiedCode().check();
      executable = backend.link(kernels.get(kernel), hasAliases);
      linked.set(slot, executable);
    }
    return executable;
  }
}
