package dev.kilncl.kernel;

/**
 * The functions of {@link Math} in single precision, which is several times faster on a GPU and
 * works on devices without doubles.
 *
 * <p>On a device, {@link #sqrt}, {@link #floor}, {@link #ceil} and {@link #rint} give the JVM's
 * bits. The others follow {@link Math} on special values and are otherwise within OpenCL's error
 * bounds.
 */
public final class FloatMath {
  /** The float nearest to pi. */
  public static final float PI = (float) Math.PI;

  /** The float nearest to <i>e</i>. */
  public static final float E = (float) Math.E;

  /** From here on the nearest float is 1. */
  private static final float ERF_IS_ONE = 4;

  private FloatMath() {}

  /** Returns the square root, correctly rounded. */
  public static float sqrt(float x) {
    return (float) Math.sqrt(x);
  }

  /** Returns {@code 1 / sqrt(x)}. */
  public static float rsqrt(float x) {
    return (float) (1 / Math.sqrt(x));
  }

  /**
   * Returns {@code a * b + c}. A device may round that once, as {@link Math#fma} does, which some
   * must emulate at great cost.
   */
  public static float mad(float a, float b, float c) {
    return a * b + c;
  }

  /** Returns 2 raised to {@code x}. */
  public static float exp2(float x) {
    return (float) Math.pow(2, x);
  }

  /** Returns the error function. */
  public static float erf(float x) {
    if (!(Math.abs(x) < ERF_IS_ONE)) {
      return Math.signum(x);
    }
    // The series whose terms all have one sign, so that none cancels another.
    double square = (double) x * x;
    double term = x;
    double sum = term;
    for (int odd = 3; Math.abs(term) > Math.ulp(sum); odd += 2) {
      term *= 2 * square / odd;
      sum += term;
    }
    return (float) (sum * Math.exp(-square) * 2 / Math.sqrt(Math.PI));
  }

  /** Returns the cube root. */
  public static float cbrt(float x) {
    return (float) Math.cbrt(x);
  }

  /** Returns <i>e</i> raised to {@code x}. */
  public static float exp(float x) {
    return (float) Math.exp(x);
  }

  /** Returns {@code exp(x) - 1}, accurately for small {@code x}. */
  public static float expm1(float x) {
    return (float) Math.expm1(x);
  }

  /** Returns the natural logarithm. */
  public static float log(float x) {
    return (float) Math.log(x);
  }

  /** Returns the base 10 logarithm. */
  public static float log10(float x) {
    return (float) Math.log10(x);
  }

  /** Returns {@code log(1 + x)}, accurately for small {@code x}. */
  public static float log1p(float x) {
    return (float) Math.log1p(x);
  }

  /** Returns the sine of an angle in radians. */
  public static float sin(float x) {
    return (float) Math.sin(x);
  }

  /** Returns the cosine of an angle in radians. */
  public static float cos(float x) {
    return (float) Math.cos(x);
  }

  /** Returns the tangent of an angle in radians. */
  public static float tan(float x) {
    return (float) Math.tan(x);
  }

  /** Returns the arc sine, in radians. */
  public static float asin(float x) {
    return (float) Math.asin(x);
  }

  /** Returns the arc cosine, in radians. */
  public static float acos(float x) {
    return (float) Math.acos(x);
  }

  /** Returns the arc tangent, in radians. */
  public static float atan(float x) {
    return (float) Math.atan(x);
  }

  /** Returns the hyperbolic sine. */
  public static float sinh(float x) {
    return (float) Math.sinh(x);
  }

  /** Returns the hyperbolic cosine. */
  public static float cosh(float x) {
    return (float) Math.cosh(x);
  }

  /** Returns the hyperbolic tangent. */
  public static float tanh(float x) {
    return (float) Math.tanh(x);
  }

  /** Returns the largest whole number that is at most {@code x}. */
  public static float floor(float x) {
    return (float) Math.floor(x);
  }

  /** Returns the smallest whole number that is at least {@code x}. */
  public static float ceil(float x) {
    return (float) Math.ceil(x);
  }

  /** Returns the nearest whole number, the even one of two. */
  public static float rint(float x) {
    return (float) Math.rint(x);
  }

  /** Returns {@code x} raised to {@code y}. */
  public static float pow(float x, float y) {
    return (float) Math.pow(x, y);
  }

  /** Returns the angle of the point ({@code x}, {@code y}), in radians. */
  public static float atan2(float y, float x) {
    return (float) Math.atan2(y, x);
  }

  /** Returns {@code sqrt(x * x + y * y)} without overflow on the way. */
  public static float hypot(float x, float y) {
    return (float) Math.hypot(x, y);
  }
}
