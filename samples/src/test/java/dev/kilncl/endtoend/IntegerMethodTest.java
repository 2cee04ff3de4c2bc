package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** The integer methods that {@link ExactMathTest} leaves out, on every pair of edge values. */
class IntegerMethodTest {
  private static final int RESULTS = 26;

  @Kernel
  static void ints(@Index int i, @Index int j, int[] values, long[] out) {
    int a = values[i];
    int b = values[j];
    int at = (i * values.length + j) * RESULTS;
    out[at++] = Integer.bitCount(a);
    out[at++] = Integer.numberOfLeadingZeros(a);
    out[at++] = Integer.numberOfTrailingZeros(a);
    out[at++] = Integer.highestOneBit(a);
    out[at++] = Integer.lowestOneBit(a);
    out[at++] = Integer.reverse(a);
    out[at++] = Integer.reverseBytes(a);
    out[at++] = Integer.rotateLeft(a, b);
    out[at++] = Integer.rotateRight(a, b);
    out[at++] = Integer.compareUnsigned(a, b);
    out[at++] = b == 0 ? 0 : Integer.divideUnsigned(a, b);
    out[at++] = b == 0 ? 0 : Integer.remainderUnsigned(a, b);
    out[at++] = Integer.min(a, b);
    out[at++] = Integer.max(a, b);
    out[at++] = Integer.sum(a, b);
    out[at++] = Integer.hashCode(a);
    out[at++] = Integer.toUnsignedLong(a);
    out[at++] = Math.multiplyFull(a, b);
    out[at++] = Byte.compare((byte) a, (byte) b);
    out[at++] = Short.compare((short) a, (short) b);
    out[at++] = Character.compare((char) a, (char) b);
    out[at++] = Byte.toUnsignedInt((byte) a);
    out[at++] = Byte.toUnsignedLong((byte) a);
    out[at++] = Short.toUnsignedInt((short) a);
    out[at] = Short.toUnsignedLong((short) a);
  }

  @Kernel
  static void longs(@Index int i, @Index int j, long[] values, long[] out) {
    long a = values[i];
    long b = values[j];
    int narrow = (int) b;
    int at = (i * values.length + j) * RESULTS;
    out[at++] = Long.bitCount(a);
    out[at++] = Long.numberOfLeadingZeros(a);
    out[at++] = Long.numberOfTrailingZeros(a);
    out[at++] = Long.highestOneBit(a);
    out[at++] = Long.lowestOneBit(a);
    out[at++] = Long.reverse(a);
    out[at++] = Long.reverseBytes(a);
    out[at++] = Long.rotateLeft(a, narrow);
    out[at++] = Long.rotateRight(a, narrow);
    out[at++] = Long.compareUnsigned(a, b);
    out[at++] = b == 0 ? 0 : Long.divideUnsigned(a, b);
    out[at++] = b == 0 ? 0 : Long.remainderUnsigned(a, b);
    out[at++] = Long.min(a, b);
    out[at++] = Long.max(a, b);
    out[at++] = Long.sum(a, b);
    out[at++] = Long.hashCode(a);
    out[at++] = Math.multiplyHigh(a, b);
    out[at++] = narrow == 0 ? 0 : Math.floorDiv(a, narrow);
    out[at] = narrow == 0 ? 0 : Math.floorMod(a, narrow);
  }

  @OnEachBackend
  void intMethodsMatchJava(Backend backend) {
    int n = Values.ints().length;
    Call.of(this, "ints")
        .over(n, n)
        .with(Values.ints(), new long[n * n * RESULTS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void longMethodsMatchJava(Backend backend) {
    int n = Values.longs().length;
    Call.of(this, "longs")
        .over(n, n)
        .with(Values.longs(), new long[n * n * RESULTS])
        .assertMatchesJava(backend);
  }
}
