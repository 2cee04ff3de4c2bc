package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;

/** What a kernel asks of the device and the build. Only kernels that ask alike share a program. */
record DeviceFeatures(boolean doubles, boolean fastMath, boolean longAtomics, boolean fence) {
  static DeviceFeatures of(LinkedKernel kernel) {
    boolean doubles =
        kernel.programs().stream()
            .flatMap(program -> program.functions().values().stream())
            .flatMap(Function::types)
            .anyMatch(type -> type == Primitive.DOUBLE);
    boolean fence =
        kernel.programs().stream()
            .anyMatch(program -> program.uses(builtin -> builtin == Builtin.FENCE));
    return new DeviceFeatures(doubles, kernel.spec().fastMath(), false, fence);
  }

  /** For one version of the kernel. */
  DeviceFeatures with(Program version) {
    boolean hasLongAtomics =
        version.any(
            node ->
                node instanceof Expr.Intrinsic e
                    && e.builtin().kind() == Builtin.Kind.ATOMIC
                    && ((ArrayType) e.operands().get(0).type()).element().bytes() == Long.BYTES);
    return new DeviceFeatures(doubles, fastMath, hasLongAtomics, fence);
  }
}
