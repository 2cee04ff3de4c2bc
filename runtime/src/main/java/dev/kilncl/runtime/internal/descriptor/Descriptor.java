package dev.kilncl.runtime.internal.descriptor;

import java.util.List;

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
    List<HostSpec> hosts) {}
