package dev.kilncl.fuzz.generate;

/** The kinds of kernel. Each has seeds of its own. */
public enum Family {
  INDEX,
  GROUP,
  TUNED,
  NEST,
  MAP,
  OBJECT,
  PROGRAM;

  public RandomKernel kernel(long seed) {
    return switch (this) {
      case INDEX -> new KernelWriter(seed).write();
      case GROUP -> new GroupKernelWriter(seed).write();
      case TUNED -> new TunedWriter(seed).write();
      case OBJECT -> new ObjectWriter(seed).write();
      case PROGRAM -> new ProgramWriter(seed).write();
      case NEST -> nest(seed);
      case MAP -> new MapWriter(seed).write();
    };
  }

  private static RandomKernel nest(long seed) {
    return switch (Math.floorMod(seed, 5)) {
      case 3 -> new ProductWriter(seed).write();
      case 4 -> new StreamWriter(seed).write();
      default -> new NestWriter(seed).write();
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
      case OBJECT -> " --objects";
      case PROGRAM -> " --programs";
    };
  }
}
