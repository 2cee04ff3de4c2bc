package dev.kilncl.fuzz.generate;

/** The kinds of kernel. Each has seeds of its own. */
public enum Family {
  INDEX,
  GROUP,
  TUNED,
  NEST,
  MAP;

  public RandomKernel kernel(long seed) {
    return switch (this) {
      case INDEX -> new KernelWriter(seed).write();
      case GROUP -> new GroupKernelWriter(seed).write();
      case TUNED -> new TunedWriter(seed).write();
      case NEST -> new NestWriter(seed).write();
      case MAP -> new MapWriter(seed).write();
    };
  }

  /** The option of the command that chooses it, after a space. */
  public String option() {
    return switch (this) {
      case INDEX -> "";
      case GROUP -> " --groups";
      case TUNED -> " --tuned";
      case NEST -> " --nests";
      case MAP -> " --maps";
    };
  }
}
