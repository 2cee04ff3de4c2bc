package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.Team;
import dev.kilncl.kernel.WorkItem;

/**
 * A numeric array, as a generic kernel sees it. Each element is its bits in a {@code long}. The
 * compiler copies such a kernel for each type, and the driver drops the upper halves of narrow
 * ones.
 */
@DeviceCode
@SuppressWarnings("ArrayRecordComponent") // Never compared.
interface Column {
  static Ints of(int[] array) {
    return new Ints(array);
  }

  static Longs of(long[] array) {
    return new Longs(array);
  }

  static Floats of(float[] array) {
    return new Floats(array);
  }

  static Doubles of(double[] array) {
    return new Doubles(array);
  }

  int length();

  long get(int i);

  void set(int i, long bits);

  long plus(long a, long b);

  /** The sum of the work-items before this one. */
  long before(Team team, long bits);

  boolean isWide();

  /** A column of integers of this width, which a group shares. */
  Column local(WorkItem w, int length);

  /** What changes no sum. */
  default long zero() {
    return 0;
  }

  default boolean isNan(long bits) {
    return false;
  }

  /** An integer of this width, whose order is that of {@code Arrays.sort}. */
  default long code(long bits) {
    return bits;
  }

  default long decode(long code) {
    return code;
  }

  /** Compares codes, without the upper halves of narrow ones. */
  default boolean exceeds(long a, long b) {
    return isWide() ? a > b : (int) a > (int) b;
  }

  /** The greatest code. */
  default long top() {
    return isWide() ? Long.MAX_VALUE : Integer.MAX_VALUE;
  }

  /** As {@link #code}, but all NaNs are equal. */
  default long rank(long bits) {
    return isNan(bits) ? top() : code(bits);
  }

  /**
   * The same, or else with all but NaNs in reverse. The zero of a floating type is its sign bit.
   */
  default long rank(long bits, boolean isReversed) {
    return rank(bits ^ (!isReversed ? 0 : zero() == 0 ? -1 : zero()));
  }

  default long getOr(int i, long otherwise) {
    return Spans.holds(i, length()) ? get(i) : otherwise;
  }

  /** Does nothing beyond the array. */
  default void put(int i, long bits) {
    if (Spans.holds(i, length())) {
      set(i, bits);
    }
  }

  /** Has 32 bits. */
  interface Narrow extends Column {
    @Override
    default boolean isWide() {
      return false;
    }

    @Override
    default Column local(WorkItem w, int length) {
      return new Ints(w.localInts(length));
    }
  }

  /** Has 64 bits. */
  interface Wide extends Column {
    @Override
    default boolean isWide() {
      return true;
    }

    @Override
    default Column local(WorkItem w, int length) {
      return new Longs(w.localLongs(length));
    }
  }

  /** Of ints. */
  record Ints(int[] array) implements Narrow {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public long get(int i) {
      return array[i];
    }

    @Override
    public void set(int i, long bits) {
      array[i] = (int) bits;
    }

    @Override
    public long plus(long a, long b) {
      return (int) (a + b);
    }

    @Override
    public long before(Team team, long bits) {
      return team.exclusiveScan(Reduction.SUM, (int) bits);
    }
  }

  /** Of longs. */
  record Longs(long[] array) implements Wide {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public long get(int i) {
      return array[i];
    }

    @Override
    public void set(int i, long bits) {
      array[i] = bits;
    }

    @Override
    public long plus(long a, long b) {
      return a + b;
    }

    @Override
    public long before(Team team, long bits) {
      return team.exclusiveScan(Reduction.SUM, bits);
    }
  }

  /** Of floats. */
  record Floats(float[] array) implements Narrow {
    /** How many NaNs have the sign bit. Counting down by so many wraps them round to the top. */
    private static final int NANS = (1 << 23) - 1;

    @Override
    public int length() {
      return array.length;
    }

    @Override
    public long get(int i) {
      return Float.floatToRawIntBits(array[i]);
    }

    @Override
    public void set(int i, long bits) {
      array[i] = value(bits);
    }

    @Override
    public long plus(long a, long b) {
      return Float.floatToRawIntBits(value(a) + value(b));
    }

    @Override
    public long before(Team team, long bits) {
      return Float.floatToRawIntBits(team.exclusiveScan(Reduction.SUM, value(bits)));
    }

    @Override
    public long zero() {
      return Integer.MIN_VALUE;
    }

    @Override
    public boolean isNan(long bits) {
      return Float.isNaN(value(bits));
    }

    @Override
    public long code(long bits) {
      int code = flip((int) bits) - NANS;
      return code;
    }

    @Override
    public long decode(long code) {
      return flip((int) code + NANS);
    }

    private static int flip(int bits) {
      return bits ^ (bits >> 31 & Integer.MAX_VALUE);
    }

    private static float value(long bits) {
      return Float.intBitsToFloat((int) bits);
    }
  }

  /** Of doubles. */
  record Doubles(double[] array) implements Wide {
    private static final long NANS = (1L << 52) - 1;

    @Override
    public int length() {
      return array.length;
    }

    @Override
    public long get(int i) {
      return Double.doubleToRawLongBits(array[i]);
    }

    @Override
    public void set(int i, long bits) {
      array[i] = value(bits);
    }

    @Override
    public long plus(long a, long b) {
      return Double.doubleToRawLongBits(value(a) + value(b));
    }

    @Override
    public long before(Team team, long bits) {
      return Double.doubleToRawLongBits(team.exclusiveScan(Reduction.SUM, value(bits)));
    }

    @Override
    public long zero() {
      return Long.MIN_VALUE;
    }

    @Override
    public boolean isNan(long bits) {
      return Double.isNaN(value(bits));
    }

    @Override
    public long code(long bits) {
      return flip(bits) - NANS;
    }

    @Override
    public long decode(long code) {
      return flip(code + NANS);
    }

    private static long flip(long bits) {
      return bits ^ (bits >> 63 & Long.MAX_VALUE);
    }

    private static double value(long bits) {
      return Double.longBitsToDouble(bits);
    }
  }
}
