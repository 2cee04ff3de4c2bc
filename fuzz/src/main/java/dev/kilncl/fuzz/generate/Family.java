package dev.kilncl.fuzz.generate;

/** The kinds of kernel. Each has seeds of its own. */
public enum Family {
  INDEX,
  GROUP;

  public RandomKernel kernel(long seed) {
    return this == INDEX ? new KernelWriter(seed).write() : new GroupKernelWriter(seed).write();
  }
}
