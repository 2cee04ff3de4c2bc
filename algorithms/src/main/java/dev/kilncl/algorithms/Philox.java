package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.Double2;
import dev.kilncl.kernel.Float2;
import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Int2;
import dev.kilncl.kernel.Int4;

/**
 * Random numbers for kernels: Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011). It has no
 * state. The same seed, stream and index give the same numbers on every device and in every
 * release, and any others give independent ones. It is not for cryptography.
 *
 * <pre>{@code
 * Float4 u = Philox.floats(seed, i, step); // a stream for each work-item, an index for each draw
 * }</pre>
 */
@DeviceCode
public final class Philox {
  private static final int ROUNDS = 10;
  private static final long FIRST_FACTOR = 0xD2511F53L;
  private static final long SECOND_FACTOR = 0xCD9E8D57L;
  private static final int FIRST_BUMP = 0x9E3779B9;
  private static final int SECOND_BUMP = 0xBB67AE85;

  private Philox() {}

  /** Returns the 128 bits for a counter and a key, as the paper defines them. */
  public static Int4 generate(Int4 counter, Int2 key) {
    Int4 bits = counter;
    for (int round = 0; round < ROUNDS; round++) {
      long first = FIRST_FACTOR * Integer.toUnsignedLong(bits.x());
      long second = SECOND_FACTOR * Integer.toUnsignedLong(bits.z());
      bits =
          new Int4(
              high(second) ^ bits.y() ^ (key.x() + round * FIRST_BUMP), (int) second,
              high(first) ^ bits.w() ^ (key.y() + round * SECOND_BUMP), (int) first);
    }
    return bits;
  }

  /** Returns four uniform ints. The counter is the index and then the stream, low halves first. */
  public static Int4 ints(long seed, long stream, long index) {
    return generate(
        new Int4((int) index, high(index), (int) stream, high(stream)),
        new Int2((int) seed, high(seed)));
  }

  /**
   * Returns four floats from 0 up to but not including 1, from the top 24 bits of {@link #ints}.
   */
  public static Float4 floats(long seed, long stream, long index) {
    Int4 bits = ints(seed, stream, index);
    return new Float4(bits.x() >>> 8, bits.y() >>> 8, bits.z() >>> 8, bits.w() >>> 8)
        .times(0x1p-24f);
  }

  /**
   * Returns two doubles from 0 up to but not including 1, from 53 bits of each half of {@link
   * #ints}.
   */
  public static Double2 doubles(long seed, long stream, long index) {
    Int4 bits = ints(seed, stream, index);
    return new Double2(fraction(bits.x(), bits.y()), fraction(bits.z(), bits.w()));
  }

  /**
   * Returns four floats of the standard normal distribution, made from {@link #floats} by Box and
   * Muller's method. Their last bits depend on the device's logarithm, sine and cosine.
   */
  public static Float4 gaussians(long seed, long stream, long index) {
    Float4 u = floats(seed, stream, index);
    Float2 first = normal(u.x(), u.y());
    Float2 second = normal(u.z(), u.w());
    return new Float4(first.x(), first.y(), second.x(), second.y());
  }

  private static Float2 normal(float u, float v) {
    float angle = (float) (2 * Math.PI) * v;
    return new Float2(FloatMath.cos(angle), FloatMath.sin(angle))
        .times(FloatMath.sqrt(-2 * FloatMath.log(1 - u)));
  }

  private static double fraction(int low, int high) {
    return (double) (Integer.toUnsignedLong(high) << 21 | low >>> 11) * 0x1p-53;
  }

  private static int high(long value) {
    return (int) (value >>> Integer.SIZE);
  }
}
