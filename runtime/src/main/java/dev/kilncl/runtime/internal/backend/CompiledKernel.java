package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.descriptor.CopiedCode;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Print;
import dev.kilncl.runtime.internal.descriptor.ProgramSpec;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import dev.kilncl.runtime.internal.statics.Statics;
import java.util.List;

/**
 * All that the compiler left for one kernel.
 *
 * @param programs those of its whole class
 * @param source the OpenCL C of the kernel's whole class
 * @param assertions the JVM's assertion status for each of the descriptor's {@code asserts}
 * @param jagged the number of its translation for jagged arrays, or -1 if there is none
 */
public record CompiledKernel(
    KernelSpec spec,
    List<ProgramSpec> programs,
    String source,
    List<Boolean> assertions,
    List<Print> prints,
    CopiedCode copiedCode,
    Statics statics,
    FaultDecoder faults,
    Signature signature,
    RaceCheck races,
    JvmBody body,
    int jagged) {
  public String name() {
    return faults.kernelName();
  }

  /** Returns the end of a message about an argument. */
  public String where() {
    return " (in " + name() + ")";
  }
}
