package dev.kilncl.samples.demo;

/** How much work the samples take on. */
enum Size {
  /** For a CPU. */
  SMALL,
  /** For a GPU that is built into a processor, or a modest card. */
  MEDIUM,
  /** For a strong card. */
  LARGE;

  <T> T pick(T small, T medium, T large) {
    return switch (this) {
      case SMALL -> small;
      case MEDIUM -> medium;
      case LARGE -> large;
    };
  }
}
