package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.Double2;
import dev.kilncl.kernel.Float2;
import dev.kilncl.kernel.FloatMath;

/** A complex number of either precision. */
@DeviceCode
interface Complex<C> {
  C plus(C other);

  C minus(C other);

  C times(C other);

  /** Multiplies by {@code sign} times i. */
  C quarterTurn(int sign);

  C over(int divisor);

  /** The number of length 1 at {@code part / whole} of a turn, in this one's precision. */
  C turn(int part, int whole);

  /** A complex number in an array of floats, with its real part first. */
  record OfFloat(float re, float im) implements Complex<OfFloat> {
    static OfFloat load(float[] data, int point) {
      Float2 parts = Float2.load(data, 2 * point);
      return new OfFloat(parts.x(), parts.y());
    }

    void store(float[] data, int point) {
      new Float2(re, im).store(data, 2 * point);
    }

    @Override
    public OfFloat plus(OfFloat other) {
      return new OfFloat(re + other.re, im + other.im);
    }

    @Override
    public OfFloat minus(OfFloat other) {
      return new OfFloat(re - other.re, im - other.im);
    }

    @Override
    public OfFloat times(OfFloat other) {
      return new OfFloat(re * other.re - im * other.im, re * other.im + im * other.re);
    }

    @Override
    public OfFloat quarterTurn(int sign) {
      return new OfFloat(-sign * im, sign * re);
    }

    @Override
    public OfFloat over(int divisor) {
      float factor = 1f / divisor;
      return new OfFloat(re * factor, im * factor);
    }

    @Override
    public OfFloat turn(int part, int whole) {
      float angle = (float) (2 * Math.PI) * ((float) part / whole);
      return new OfFloat(FloatMath.cos(angle), FloatMath.sin(angle));
    }
  }

  /** A complex number in an array of doubles, with its real part first. */
  record OfDouble(double re, double im) implements Complex<OfDouble> {
    static OfDouble load(double[] data, int point) {
      Double2 parts = Double2.load(data, 2 * point);
      return new OfDouble(parts.x(), parts.y());
    }

    void store(double[] data, int point) {
      new Double2(re, im).store(data, 2 * point);
    }

    @Override
    public OfDouble plus(OfDouble other) {
      return new OfDouble(re + other.re, im + other.im);
    }

    @Override
    public OfDouble minus(OfDouble other) {
      return new OfDouble(re - other.re, im - other.im);
    }

    @Override
    public OfDouble times(OfDouble other) {
      return new OfDouble(re * other.re - im * other.im, re * other.im + im * other.re);
    }

    @Override
    public OfDouble quarterTurn(int sign) {
      return new OfDouble(-sign * im, sign * re);
    }

    @Override
    public OfDouble over(int divisor) {
      double factor = 1.0 / divisor;
      return new OfDouble(re * factor, im * factor);
    }

    @Override
    public OfDouble turn(int part, int whole) {
      double angle = 2 * Math.PI * ((double) part / whole);
      return new OfDouble(Math.cos(angle), Math.sin(angle));
    }
  }
}
