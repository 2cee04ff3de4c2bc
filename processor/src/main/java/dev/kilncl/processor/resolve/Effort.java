package dev.kilncl.processor.resolve;

/** Bounds the time that typing one kernel takes, over all rounds and attempts. */
final class Effort {
  static final int MAX_STEPS = 2_000_000;

  /** Is no {@code Refusal}, since that would end only the code at hand. */
  static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Exhausted() {
      super(null, null, false, false);
    }
  }

  private long steps;

  /** An operation on a union counts once for each alternative. */
  void spend(int count) {
    steps += count;
    if (steps > MAX_STEPS) {
      throw new Exhausted();
    }
  }
}
