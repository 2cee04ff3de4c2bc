package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.ProgramSpec;
import dev.kilncl.runtime.internal.fault.FaultDecoder;

/**
 * All that the compiler left for one kernel.
 *
 * @param source the OpenCL C of the kernel's whole class
 */
public record CompiledKernel(
    KernelSpec spec, ProgramSpec program, String source, FaultDecoder faults, JvmBody body) {
  public String name() {
    return faults.kernelName();
  }
}
