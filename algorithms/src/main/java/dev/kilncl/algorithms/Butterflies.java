package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;

/** Transforms of a few points in registers. The radix is a constant: a power of two or a prime. */
@DeviceCode
final class Butterflies {
  private Butterflies() {}

  static <C extends Complex<C>> void transform(int radix, Points<C> x) {
    if (radix % 2 == 0) {
      ofPowerOfTwo(radix, x);
    } else {
      ofPrime(radix, x);
    }
  }

  /** Multiplies point {@code j} by the root of {@code j * part / whole}. */
  static <C extends Complex<C>> void twiddle(int radix, Points<C> x, int part, int whole) {
    Points<C> powers = x.own(radix);
    for (int j = 1; j < radix; j++) {
      // A second root keeps the errors of the highest powers small.
      int low = j <= 4 ? j / 2 : j % 4 == 0 ? 4 : j % 4;
      if (j != 1 && (j != 4 || radix <= 8)) {
        powers.set(j, powers.get(j - low).times(powers.get(low)));
      } else {
        powers.set(j, x.get(0).root(j * part, whole));
      }
      x.set(j, x.get(j).times(powers.get(j)));
    }
  }

  private static <C extends Complex<C>> void ofPowerOfTwo(int radix, Points<C> x) {
    int levels = Integer.numberOfTrailingZeros(radix);
    Points<C> roots = roots(radix, x);
    Points<C> y = x.own(radix);
    for (int level = 0; level < levels; level++) {
      int span = 1 << level;
      for (int i = 0; i < radix / 2; i++) {
        int part = i & (span - 1);
        C a = x.get(i);
        C b = x.get(i + radix / 2);
        if (2 * part == span) {
          y.set(2 * i - part, a.minus(b.quarterTurn()));
          y.set(2 * i - part + span, a.plus(b.quarterTurn()));
        } else {
          b = part == 0 ? b : b.times(roots.get(part * (radix >> (level + 1))));
          y.set(2 * i - part, a.plus(b));
          y.set(2 * i - part + span, a.minus(b));
        }
      }
      for (int i = 0; i < radix; i++) {
        x.set(i, y.get(i));
      }
    }
  }

  /** Opposite points share their products. */
  private static <C extends Complex<C>> void ofPrime(int radix, Points<C> x) {
    Points<C> roots = roots(radix, x);
    Points<C> y = x.own(radix);
    C first = x.get(0);
    for (int k = 1; k <= radix / 2; k++) {
      y.set(k, x.get(k).plus(x.get(radix - k)));
      y.set(radix - k, x.get(k).minus(x.get(radix - k)).quarterTurn());
      x.set(0, x.get(0).plus(y.get(k)));
    }
    for (int j = 1; j <= radix / 2; j++) {
      C even = y.get(1).fma(roots.get(j).reals(), first);
      C odd = y.get(radix - 1).scaled(roots.get(j).imaginaries());
      for (int k = 2; k <= radix / 2; k++) {
        even = y.get(k).fma(roots.get(j * k % radix).reals(), even);
        odd = y.get(radix - k).fma(roots.get(j * k % radix).imaginaries(), odd);
      }
      x.set(j, even.plus(odd));
      x.set(radix - j, even.minus(odd));
    }
  }

  private static <C extends Complex<C>> Points<C> roots(int radix, Points<C> x) {
    Points<C> roots = x.own(radix);
    for (int k = 1; k <= radix / 2; k++) {
      roots.set(k, x.get(0).constantRoot(k, radix));
      roots.set(radix - k, roots.get(k).conjugate());
    }
    return roots;
  }
}
