package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The kernels and programs of one class in one context. */
final class LinkedClass {
  final Backend backend;

  /** By the launcher's numbers, and then the others. */
  final LinkedKernel[] kernels;

  /** By signature. */
  final Map<String, CompiledProgram> programs = new HashMap<>();

  LinkedClass(Backend backend, List<CompiledKernel> compiled, List<CompiledProgram> all) {
    this.backend = backend;
    kernels = new LinkedKernel[compiled.size()];
    for (int i = 0; i < kernels.length; i++) {
      kernels[i] = new LinkedKernel(backend, compiled.get(i));
    }
    for (CompiledProgram program : all) {
      programs.put(program.spec.signature(), program);
    }
  }
}
