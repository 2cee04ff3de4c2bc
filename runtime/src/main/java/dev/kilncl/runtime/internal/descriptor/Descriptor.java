package dev.kilncl.runtime.internal.descriptor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the compiler says about one class's kernels. */
public record Descriptor(List<ProgramSpec> programs, List<Site> sites, List<KernelSpec> kernels) {
  public @Nullable KernelSpec kernel(String signature) {
    for (KernelSpec kernel : kernels) {
      if (kernel.signature().equals(signature)) {
        return kernel;
      }
    }
    return null;
  }
}
