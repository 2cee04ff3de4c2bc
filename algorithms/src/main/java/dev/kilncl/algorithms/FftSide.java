package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;

/** What an {@link FftPass} reads or writes. */
@DeviceCode
interface FftSide<C extends Complex<C>> {
  Points<C> points();

  /**
   * Takes points of one transform: where the first would be without weights, and their distance.
   */
  Run<C> run(int first, int step);

  /** The points of a butterfly, and their numbers within their transform. */
  record Run<C extends Complex<C>>(
      int first, int step, boolean hasWeights, Points<C> weights, int firstNumber, int numberStep) {
    int number(int j) {
      return firstNumber + j * numberStep;
    }

    /** Gives -1 for a point that is left out. */
    int place(int j) {
      return hasWeights && number(j) >= weights.count() ? -1 : first + j * step;
    }
  }

  /** Has all points as they are. */
  record Plain<C extends Complex<C>>(Points<C> points) implements FftSide<C> {
    @Override
    public Run<C> run(int first, int step) {
      return new Run<>(first, step, false, points, 0, 0);
    }
  }

  /**
   * Unless there are no weights, it has only as many points of each transform as those, and they
   * are multiplied in passing. The transform's length is then a power of two.
   */
  record Weighted<C extends Complex<C>>(
      Points<C> points, Points<C> weights, int lengthBits, int inner) implements FftSide<C> {
    @Override
    public Run<C> run(int first, int step) {
      boolean hasWeights = weights.count() > 0;
      int row = inner > 1 ? first / inner : first;
      int missing = hasWeights ? (1 << lengthBits) - weights.count() : 0;
      return new Run<>(
          first - (row >> lengthBits) * missing * inner,
          step,
          hasWeights,
          weights,
          row & ~(-1 << lengthBits),
          inner > 1 ? step / inner : step);
    }
  }
}
