package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.descriptor.ProgramSpec;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.List;

/** The options with which a driver builds a program, as {@code docs/formats.md} lists them. */
final class BuildOptions {
  private BuildOptions() {}

  static String of(ProgramSpec program, List<Boolean> assertions, DeviceInfo device) {
    StringBuilder options =
        new StringBuilder("-cl-std=CL1.2 -w -DKILN_PROGRAM=").append(program.number());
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
    }
    for (int i = 0; i < assertions.size(); i++) {
      options.append(" -DKILN_ASSERTS_").append(i).append(assertions.get(i) ? "=1" : "=0");
    }
    if (program.fastMath()) {
      options.append(" -cl-unsafe-math-optimizations");
    } else if (device.exactDivideSqrt()) {
      options.append(" -cl-fp32-correctly-rounded-divide-sqrt -DKILN_EXACT_DIVIDE_SQRT");
    }
    return options.toString();
  }
}
