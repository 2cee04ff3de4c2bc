package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

class IntegerOperatorTest {
  private static final int RESULTS = 26;

  @Kernel
  static void intOperators(@Index int i, @Index int j, int[] values, int[] out) {
    int a = values[i];
    int b = values[j];
    int at = (i * values.length + j) * RESULTS;
    out[at++] = a + b;
    out[at++] = a - b;
    out[at++] = a * b;
    out[at++] = b == 0 ? 0 : a / b;
    out[at++] = b == 0 ? 0 : a % b;
    out[at++] = a << b;
    out[at++] = a >> b;
    out[at++] = a >>> b;
    out[at++] = a & b;
    out[at++] = a | b;
    out[at++] = a ^ b;
    out[at++] = ~a;
    out[at++] = -a;
    out[at++] = +a;
    out[at++] = (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0);
    out[at++] = (a == b ? 1 : 0) | (a != b ? 2 : 0);
    // A C compiler may fold these, taking it that signed arithmetic never overflows.
    out[at++] = a + 1 > a ? 1 : 0;
    out[at++] = a * 2 / 2;
    out[at++] = -a < 0 ? 1 : 0;
    out[at++] = a - b < 0 ? 1 : 0;
    // Constant operands take other paths through a compiler.
    out[at++] = a / -1;
    out[at++] = a % -1;
    out[at++] = a / 8 + a % 8;
    out[at++] = a / 7 + a % -7;
    out[at++] = (a << 33) ^ (a >> 65) ^ (a >>> -1);
    out[at] = b == 0 ? 0 : Integer.MIN_VALUE / b + Integer.MIN_VALUE % b;
  }

  @OnEachBackend
  void intOperatorsMatchJava(Backend backend) {
    int[] values = Values.ints();
    int n = values.length;
    Call.of(this, "intOperators")
        .over(n, n)
        .with(values, new int[n * n * RESULTS])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void longOperators(@Index int i, @Index int j, long[] values, long[] out) {
    long a = values[i];
    long b = values[j];
    int at = (i * values.length + j) * RESULTS;
    out[at++] = a + b;
    out[at++] = a - b;
    out[at++] = a * b;
    out[at++] = b == 0 ? 0 : a / b;
    out[at++] = b == 0 ? 0 : a % b;
    out[at++] = a << b;
    out[at++] = a >> b;
    out[at++] = a >>> b;
    out[at++] = a & b;
    out[at++] = a | b;
    out[at++] = a ^ b;
    out[at++] = ~a;
    out[at++] = -a;
    out[at++] = +a;
    out[at++] = (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0);
    out[at++] = (a == b ? 1 : 0) | (a != b ? 2 : 0);
    // A C compiler may fold these, taking it that signed arithmetic never overflows.
    out[at++] = a + 1 > a ? 1 : 0;
    out[at++] = a * 2 / 2;
    out[at++] = -a < 0 ? 1 : 0;
    out[at++] = a - b < 0 ? 1 : 0;
    // Constant operands take other paths through a compiler.
    out[at++] = a / -1;
    out[at++] = a % -1;
    out[at++] = a / 8 + a % 8;
    out[at++] = a / 7 + a % -7;
    out[at++] = (a << 33) ^ (a >> 65) ^ (a >>> -1);
    out[at] = b == 0 ? 0 : Long.MIN_VALUE / b + Long.MIN_VALUE % b;
  }

  @OnEachBackend
  void longOperatorsMatchJava(Backend backend) {
    long[] values = Values.longs();
    int n = values.length;
    Call.of(this, "longOperators")
        .over(n, n)
        .with(values, new long[n * n * RESULTS])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void mixedWidths(@Index int i, @Index int j, int[] ints, long[] longs, long[] out) {
    int a = ints[i];
    long b = longs[j];
    int at = (i * longs.length + j) * 8;
    out[at++] = a + b;
    out[at++] = a * a * b;
    out[at++] = a << b;
    out[at++] = a >>> b;
    out[at++] = b << a;
    out[at++] = b >>> a;
    out[at++] = a & b;
    out[at] = a < b ? a : b;
  }

  @OnEachBackend
  void mixedWidthsArePromoted(Backend backend) {
    int[] ints = Values.ints();
    long[] longs = Values.longs();
    Call.of(this, "mixedWidths")
        .over(ints.length, longs.length)
        .with(ints, longs, new long[ints.length * longs.length * 8])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void narrowTypes(@Index int i, @Index int j, int[] values, int[] out) {
    byte b = (byte) values[i];
    short s = (short) values[i];
    char c = (char) values[i];
    int other = values[j];
    int at = (i * values.length + j) * 16;
    out[at++] = b * s * c;
    out[at++] = c * c;
    out[at++] = b >>> other;
    out[at++] = -c + ~b;
    out[at++] = c > s ? c : s;
    out[at++] = b += (byte) other;
    out[at++] = b >>>= 1;
    out[at++] = b++;
    out[at++] = ++b;
    out[at++] = s *= (short) other;
    out[at++] = s <<= (short) other;
    out[at++] = --s;
    out[at++] = c -= (char) other;
    out[at++] = c--;
    out[at++] = c ^= 0x8000;
    out[at] = s /= (short) (other | 1);
  }

  @OnEachBackend
  void narrowTypesArePromotedAndNarrowedAgain(Backend backend) {
    int[] values = Values.ints();
    int n = values.length;
    Call.of(this, "narrowTypes")
        .over(n, n)
        .with(values, new int[n * n * 16])
        .assertMatchesJava(backend);
  }

  // javac warns of the hidden casts from JDK 20 on, and they are what is tested.
  @SuppressWarnings("lossy-conversions")
  @Kernel
  static void compound(@Index int i, @Index int j, int[] values, int[] out) {
    int b = values[j];
    int at = (i * values.length + j) * 14;
    for (int k = 0; k < 14; k++) {
      out[at + k] = values[i];
    }
    out[at++] += b;
    out[at++] -= b;
    out[at++] *= b;
    out[at++] /= b | 1;
    out[at++] %= b | 1;
    out[at++] <<= b;
    out[at++] >>= b;
    out[at++] >>>= b;
    out[at++] &= b;
    out[at++] |= b;
    out[at++] ^= b;
    out[at++] *= 1.5f;
    out[at++] /= (1L << 32) + b;
    out[at]++;
  }

  @OnEachBackend
  void compoundAssignmentsEvaluateTheirTargetOnce(Backend backend) {
    int[] values = Values.ints();
    int n = values.length;
    Call.of(this, "compound")
        .over(n, n)
        .with(values, new int[n * n * 14])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void logic(@Index int i, boolean[] out) {
    boolean a = (i & 1) != 0;
    boolean b = (i & 2) != 0;
    int at = i * 10;
    out[at++] = a & b;
    out[at++] = a | b;
    out[at++] = a ^ b;
    out[at++] = a && !b;
    out[at++] = !a || b;
    out[at++] = a == b;
    out[at++] = a != b;
    out[at++] = a ^= b;
    out[at++] = b |= a;
    out[at] = b &= !a;
  }

  @OnEachBackend
  void booleanOperatorsMatchJava(Backend backend) {
    Call.of(this, "logic").over(4).with(new boolean[40]).assertMatchesJava(backend);
  }
}
