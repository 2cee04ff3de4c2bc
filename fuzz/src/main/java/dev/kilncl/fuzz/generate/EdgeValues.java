package dev.kilncl.fuzz.generate;

import java.util.List;

/** Numbers at which arithmetic and conversions go wrong, for literals and for arguments. */
public final class EdgeValues {
  private static final List<Double> FLOATING =
      List.of(
          0.0,
          0.5,
          1.0,
          1.5,
          2.5,
          0.1,
          0.49999999999999994,
          (double) 0.49999997f,
          0x1p23 + 1,
          0x1p24 + 1,
          0x1p31,
          0x1p31 - 0.5,
          0x1p52 + 1,
          0x1p63,
          (double) Float.MIN_VALUE,
          (double) Float.MIN_NORMAL,
          (double) Float.MAX_VALUE,
          Double.MIN_VALUE,
          Double.MIN_NORMAL,
          Double.MAX_VALUE,
          Double.POSITIVE_INFINITY,
          Double.NaN);

  private EdgeValues() {}

  /** Returns an integer that fits in so many bits, with a sign. */
  public static long integer(Dice dice, int bits) {
    long value =
        switch (dice.between(0, 5)) {
          case 0, 1 -> dice.between(-4, 9);
          case 2 -> (1L << (bits - 1)) + dice.between(-3, 2);
          case 3 -> {
            long power = 1L << dice.pick(5, 6, 7, 8, 15, 16, 24, 30, 31, 32, 53, 62);
            yield (dice.percent(70) ? power : -power) + dice.between(-1, 1);
          }
          case 4 -> dice.bits() >> dice.between(0, 60);
          default -> dice.bits();
        };
    return value << (Long.SIZE - bits) >> (Long.SIZE - bits);
  }

  public static double floating(Dice dice) {
    double magnitude =
        switch (dice.between(0, 7)) {
          case 0, 1, 2 -> dice.pick(FLOATING);
          case 3 -> Double.longBitsToDouble(dice.bits());
          case 4 -> Float.intBitsToFloat((int) dice.bits());
          case 5 -> dice.between(0, 40) / 4.0;
          default -> dice.bits() / 0x1p56;
        };
    return dice.percent(35) ? -magnitude : magnitude;
  }
}
