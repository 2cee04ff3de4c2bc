package dev.kilncl.fuzz.generate;

/** The kinds of kernel. Each has seeds of its own. */
public enum Family {
  INDEX,
  GROUP,
  TUNED;

  public RandomKernel kernel(long seed) {
    return switch (this) {
      case INDEX -> new KernelWriter(seed).write();
      case GROUP -> new GroupKernelWriter(seed).write();
      case TUNED -> new TunedWriter(seed).write();
    };
  }

  /** The option of the command that chooses it, after a space. */
  public String option() {
    return this == INDEX ? "" : this == GROUP ? " --groups" : " --tuned";
  }
}
