package dev.kilncl.runtime.internal.opencl.program;

import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.GroupForm;
import dev.kilncl.runtime.internal.descriptor.ProgramSpec;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Fence;
import java.util.List;

/** The options with which a driver builds a program, as {@code docs/formats.md} lists them. */
final class BuildOptions {
  private BuildOptions() {}

  /** With {@code hasAliases}, for launches in which a written array overlaps another. */
  static String of(
      CompiledKernel kernel, ProgramSpec program, boolean hasAliases, DeviceInfo device) {
    List<Boolean> assertions = kernel.assertions();

    StringBuilder options = new StringBuilder("-cl-std=").append(language(program, device));
    options.append(" -w -DKILN_PROGRAM=").append(program.number());
    if (device.kind() == DeviceInfo.Kind.CPU) {
      options.append(" -DKILN_CPU");
      // The generated source works round two faults of this driver's compiler.
      if (device.platform().startsWith("Intel")) {
        options.append(" -DKILN_INTEL_CPU");
      }
    }
    if (device.isNvidia()) {
      options.append(" -DKILN_NVIDIA");
    } else if (device.isPocl()) {
      options.append(" -DKILN_POCL");
    } else if (device.isRusticl()) {
      // On llvmpipe, a call that stays a call can crash or never return.
      options.append(" -DKILN_RUSTICL -Dinline=__attribute__((always_inline))");
    }
    if (device.groups().ptx() > 0) {
      options.append(" -DKILN_PTX=").append(device.groups().ptx());
    }
    options.append(
        switch (GroupForm.of(kernel.spec().group(), device)) {
          case NATIVE -> " -DKILN_SUB_GROUPS";
          case PORTABLE -> "";
          case IN_TURNS -> " -DKILN_TURNS";
        });
    for (int i = 0; i < assertions.size(); i++) {
      options.append(" -DKILN_ASSERTS_").append(i).append(assertions.get(i) ? "=1" : "=0");
    }
    if (hasAliases) {
      options.append(" -Drestrict=");
    }
    if (program.fastMath()) {
      options.append(" -cl-unsafe-math-optimizations");
    } else if (device.exactDivideSqrt()) {
      options.append(" -cl-fp32-correctly-rounded-divide-sqrt -DKILN_EXACT_DIVIDE_SQRT");
    }
    return options.toString();
  }

  private static String language(ProgramSpec program, DeviceInfo device) {
    Fence fence = program.needsFence() ? device.groups().fence() : Fence.NONE;
    return fence == Fence.OPENCL_3 ? "CL3.0" : fence == Fence.OPENCL_2 ? "CL2.0" : "CL1.2";
  }
}
