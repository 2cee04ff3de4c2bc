package dev.kilncl.runtime.internal.descriptor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the compiler says about one class's kernels.
 *
 * @param asserts the top-level classes whose assertion status the programs depend on
 */
public record Descriptor(
    List<ProgramSpec> programs,
    List<String> asserts,
    List<Site> sites,
    List<Print> prints,
    List<KernelSpec> kernels,
    List<HostSpec> hosts) {
  public @Nullable KernelSpec kernel(String signature) {
    for (KernelSpec kernel : kernels) {
      if (kernel.signature().equals(signature)) {
        return kernel;
      }
    }
    return null;
  }
}
