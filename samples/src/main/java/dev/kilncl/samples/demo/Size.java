package dev.kilncl.samples.demo;

/** How much work the samples take on. */
enum Size {
  /** For an emulator. */
  TINY,
  /** For a CPU. */
  SMALL,
  /** For a GPU that is built into a processor, or a modest card. */
  MEDIUM,
  /** For a strong card. */
  LARGE;

  <T> T pick(T tiny, T small, T medium, T large) {
    return switch (this) {
      case TINY -> tiny;
      case SMALL -> small;
      case MEDIUM -> medium;
      case LARGE -> large;
    };
  }
}
