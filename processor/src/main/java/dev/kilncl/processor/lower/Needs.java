package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Primitive;

/** What a kernel asks of the device and the build. Only kernels that ask alike share a program. */
record Needs(boolean doubles, boolean fastMath) {
  static Needs of(LinkedKernel kernel) {
    boolean doubles =
        kernel.programs().stream()
            .flatMap(program -> program.functions().values().stream())
            .flatMap(Function::types)
            .anyMatch(type -> type == Primitive.DOUBLE);
    return new Needs(doubles, kernel.spec().fastMath());
  }
}
