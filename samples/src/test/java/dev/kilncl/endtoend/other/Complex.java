package dev.kilncl.endtoend.other;

import dev.kilncl.kernel.DeviceCode;

/** A record for kernels in other top-level classes. */
@DeviceCode
public record Complex(float re, float im) {
  public static final Complex ONE = new Complex(1, 0);

  /** The product. */
  public Complex times(Complex other) {
    return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
  }
}
