package dev.kilncl.endtoend;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Int4;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Kernels whose plain translation the compiler of NVIDIA, PoCL or Mesa gets wrong. */
class DriverOptimiserTest {
  private static final int N = 64;
  private static final int FORMS = 7;
  private static final int[] PRIMES = {2, 3, 5, 7, 11};

  @Kernel
  static void magnitudes(@Index int i, int[] ints, long[] longs, boolean[] negative) {
    int a = ints[i % ints.length];
    long b = longs[i % longs.length];
    int sign = a >> 31;
    negative[FORMS * i] = Math.abs(a) < 0;
    negative[FORMS * i + 1] = (a < 0 ? -a : a) < 0;
    negative[FORMS * i + 2] = (a < 0 ? 0 - a : a) % 9 < 0;
    negative[FORMS * i + 3] = (a ^ sign) - sign < 0;
    negative[FORMS * i + 4] = ((a + sign) ^ sign) < 0;
    negative[FORMS * i + 5] = a * (a < 0 ? -1 : 1) < 0;
    negative[FORMS * i + 6] = Math.abs(b) < 0;
  }

  @OnEachBackend
  void theMagnitudeOfTheLeastValueIsNegative(Backend backend) {
    Call.of(this, "magnitudes")
        .over(3)
        .with(
            new int[] {Integer.MIN_VALUE, -5, 5},
            new long[] {Long.MIN_VALUE, -5, 5},
            new boolean[3 * FORMS])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void extremes(@Index int i, double[] out) {
    double d = Double.NaN;
    float f = Float.NaN;
    out[0] = Math.floor(d);
    out[1] = Math.ceil(d);
    out[2] = (long) Math.rint(d);
    out[3] = Math.round(d) + Math.round(f);
    out[4] = Math.exp(d);
    out[5] = Math.expm1(d);
    out[6] = FloatMath.exp(f);
    out[7] = FloatMath.sinh(f);
    out[8] = FloatMath.tanh(f);
    out[9] = Math.sin(d);
    out[10] = Math.pow(d, 3);
    out[11] = Math.pow(d, 0);
    out[12] = Math.log10(-1);
    out[13] = d % 3;
    out[14] = Math.IEEEremainder(3, d);
    out[15] = Math.floor(i == 0 ? d : i);
    out[16] = (int) Math.rint(-0x1.39p113) + 1L;
  }

  @OnEachBackend
  @Tag(Backend.EVERY_DRIVER)
  void functionsAreRightForExtremeConstants(Backend backend) {
    Call.of(this, "extremes").over(1).with(new double[17]).assertMatchesJava(backend);
  }

  @Kernel
  static void roundToLongs(@Index int i, double[] in, long[] out) {
    out[i] = nearest(in[i]);
  }

  @Kernel
  static void roundToBytes(@Index int i, double[] in, byte[] out) {
    out[i] = (byte) nearest(in[i]);
  }

  private static long nearest(double x) {
    return x > 0 ? (long) Math.ceil(x - 0.5) : (long) Math.floor(x + 0.5);
  }

  /** PoCL 3.1 inlines such a helper late, and then makes vectors of the checked version's loop. */
  @OnEachBackend
  @Tag(Backend.EVERY_DRIVER)
  void aHelperThatRoundsLinksInEveryVersion(Backend backend) {
    double[] in = Values.doubles();
    for (Call call :
        List.of(
            Call.of(this, "roundToLongs").with(in, new long[in.length]),
            Call.of(this, "roundToBytes").with(in, new byte[in.length]))) {
      call.over(in.length).assertMatchesJava(backend);
      call.over(in.length + 1).assertFaultsLikeJava(backend);
    }
  }

  record Pair(int x, int y) {}

  @Kernel
  static void rebuilt(@Index int i, int[] in, int[][] rows, int[] out) {
    Pair pair = new Pair(in[i], i);
    int sum = 0;
    for (int k = 0; k < 3; k++) {
      pair = new Pair(pair.y() + k, pair.x() * 3);
      sum = sum * 31 + first(rows[k]);
    }
    out[i] = pair.x() + 1000 * pair.y() + sum;
  }

  private static int first(int[] row) {
    return row[0];
  }

  @OnEachBackend
  @Tag(Backend.EVERY_DRIVER)
  void aRecordThatIsMadeInEachRoundOfAShortLoopKeepsItsValues(Backend backend) {
    Call.of(this, "rebuilt")
        .over(2)
        .with(new int[] {-77, 5}, new int[][] {{1}, {2}, {3}}, new int[2])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void fromTable(@Index int i, int[] out) {
    out[i] = Int4.load(PRIMES, i % 2).sum();
  }

  @OnEachBackend
  @Tag(Backend.EVERY_DRIVER)
  void aTableMayBeUsedAsAValue(Backend backend) {
    Call.of(this, "fromTable").over(2).with(new int[2]).assertMatchesJava(backend);
  }

  @Kernel
  static void eitherArray(@Index int i, int split, long[] low, long[] high) {
    long before = high[i];
    (i < split ? low : high)[i] = 8;
    high[i] += before >>> 61;
  }

  @OnEachBackend
  void aStoreToOneOfTwoArraysIsSeenInThatArray(Backend backend) {
    Call.of(this, "eitherArray")
        .over(N)
        .with(N / 2, new long[N], new long[N])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void awayFromTheBound(@Index int i, int n, int[] starts, int[] rounds) {
    int start = starts[i];
    int count = 0;
    for (int j = start; j >= start; j++) {
      if (++count > 7) {
        break;
      }
    }
    for (int j = start; j < n; j++) {
      if (j < start) {
        break;
      }
      count += 10;
    }
    for (int j = start; j > 0 && isAtMost(j, start); j--) {
      count += 1000;
    }
    rounds[i] = count;
  }

  private static boolean isAtMost(int value, int limit) {
    return value <= limit;
  }

  @OnEachBackend
  void aCounterThatMovesAwayFromABoundDoesNotEndItsLoop(Backend backend) {
    Call.of(this, "awayFromTheBound")
        .over(4)
        .with(20, new int[] {0, 3, 19, 25}, new int[4])
        .assertMatchesJava(backend);
  }

  @Kernel(reduce = Reduction.MAX)
  static int belowTheEnd(@Index int i, int at, int[] a) {
    if (at >= a.length) {
      return -1;
    }
    return a[at] % 1000003;
  }

  @OnEachBackend
  void aSignedGuardDoesNotStandForTheBoundsCheck(Backend backend) {
    Call.of(this, "belowTheEnd")
        .over(1)
        .with(-7, new int[51])
        .foldedBy(Reduction.MAX)
        .assertFaultsLikeJava(backend);
  }

  @Kernel
  static void masks(@Index int i, int[] out) {
    float nan = (i & 3) * Float.POSITIVE_INFINITY;
    out[2 * i] = Math.getExponent(nan);
    out[2 * i + 1] = (Float.floatToRawIntBits(nan) & Integer.MAX_VALUE) >> 23;
  }

  @OnEachBackend
  @Tag(Backend.EVERY_DRIVER)
  void aNanMayHaveASignToMask(Backend backend) {
    Call.of(this, "masks").over(4).with(new int[8]).assertMatchesJava(backend);
  }
}
