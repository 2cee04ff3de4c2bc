package dev.kilncl.benchmarks.algorithms;

import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The elements that {@code vendor.cu} has too. */
final class Inputs {
  private Inputs() {}

  static int scramble(int i) {
    int bits = (i ^ i >>> 16) * 0x7feb352d;
    bits = (bits ^ bits >>> 15) * 0x846ca68b;
    return bits ^ bits >>> 16;
  }

  static int below(int i, int bound) {
    return Integer.remainderUnsigned(scramble(i), bound);
  }

  static float fraction(int i) {
    return (scramble(i) >>> 8) * 0x1p-24f;
  }

  static int[] ints(int length, IntUnaryOperator element) {
    return IntStream.range(0, length).parallel().map(element).toArray();
  }

  static float[] fractions(int length) {
    float[] values = new float[length];
    IntStream.range(0, length).parallel().forEach(i -> values[i] = fraction(i));
    return values;
  }

  /** Tests some of the places of a result. */
  static boolean holdsForSome(int count, int length, IntPredicate test) {
    return IntStream.range(0, count).parallel().map(i -> below(i, length)).allMatch(test);
  }
}
