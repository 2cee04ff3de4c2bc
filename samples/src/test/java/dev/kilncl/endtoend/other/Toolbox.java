package dev.kilncl.endtoend.other;

import dev.kilncl.kernel.DeviceCode;
import java.util.function.IntUnaryOperator;

/** Helpers for kernels in other top-level classes. */
@DeviceCode
public final class Toolbox {
  private static final int[] WEIGHTS = {1, 4, 6, 4, 1};

  /** Which way to turn. */
  public enum Turn {
    LEFT,
    RIGHT
  }

  private Toolbox() {}

  /** Weighs the five values from {@code from} on. */
  public static int smooth(int[] values, int from, IntUnaryOperator each) {
    int sum = 0;
    for (int k = 0; k < WEIGHTS.length; k++) {
      int value = values[from + k];
      sum += WEIGHTS[k] * each.applyAsInt(value);
    }
    return sum;
  }

  /** Turns by a right angle. */
  public static Complex turn(Complex z, Turn turn) {
    return z.times(new Complex(0, turn == Turn.LEFT ? 1 : -1));
  }
}
