package dev.kilncl.endtoend;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Inputs for the tests: each type's edge cases, followed by repeatable random values. */
final class Values {
  private Values() {}

  static int[] ints() {
    int[] edges = {
      0,
      1,
      2,
      3,
      7,
      31,
      32,
      33,
      63,
      64,
      127,
      128,
      255,
      256,
      32767,
      32768,
      65535,
      65536,
      46341,
      (1 << 24) + 1,
      1 << 30,
      Integer.MAX_VALUE - 1,
      Integer.MAX_VALUE,
      Integer.MIN_VALUE
    };
    return IntStream.concat(
            Arrays.stream(edges).flatMap(v -> IntStream.of(v, -v)), random().ints(16))
        .distinct()
        .toArray();
  }

  static long[] longs() {
    // Rounding this to a double first, and then to a float, gives the wrong float.
    long doubleRounding = (1L << 60) + (1L << 36) + 1;
    long[] edges = {
      0,
      1,
      2,
      7,
      31,
      32,
      63,
      64,
      65,
      255,
      65536,
      Integer.MAX_VALUE,
      1L << 31,
      1L << 32,
      (1L << 32) + 1,
      3_037_000_500L,
      (1L << 53) + 1,
      doubleRounding,
      Long.MAX_VALUE - 1,
      Long.MAX_VALUE,
      Long.MIN_VALUE
    };
    return LongStream.concat(
            Arrays.stream(edges).flatMap(v -> LongStream.of(v, -v)), random().longs(16))
        .distinct()
        .toArray();
  }

  static float[] floats() {
    double[] edges = {
      Float.MIN_VALUE,
      3 * Float.MIN_VALUE,
      Math.nextDown(Float.MIN_NORMAL),
      Float.MIN_NORMAL,
      Math.nextDown(0.5f),
      Math.nextUp(1f),
      0x1p23 + 1,
      Math.nextDown(0x1p31f),
      Math.nextDown(0x1p63f),
      Float.MAX_VALUE
    };
    DoubleStream noise = random().ints(24).mapToDouble(Float::intBitsToFloat);
    return toFloats(DoubleStream.concat(withSharedEdges(edges), noise).toArray());
  }

  /** As {@link #floats()}, but without tiny ones where they or their results may count as zero. */
  static float[] floats(Backend backend) {
    float[] all = floats();
    boolean flushes = backend.device().flushesSubnormals();
    return toFloats(
        IntStream.range(0, all.length)
            .mapToDouble(i -> all[i])
            .filter(v -> !flushes || v == 0 || !(Math.abs(v) < 0x1p-35))
            .toArray());
  }

  static double[] doubles() {
    double[] edges = {
      Double.MIN_VALUE,
      3 * Double.MIN_VALUE,
      Math.nextDown(Double.MIN_NORMAL),
      Double.MIN_NORMAL,
      Float.MIN_VALUE / 2.0,
      Float.MIN_VALUE * 1.5,
      Math.nextDown(0.5),
      Math.nextUp(1.0),
      1 + 0x1p-24,
      0x1p31 - 0.5,
      0x1p52 + 1,
      Math.nextDown(0x1p63),
      1e39,
      Double.MAX_VALUE
    };
    DoubleStream noise = random().longs(24).mapToDouble(Double::longBitsToDouble);
    return DoubleStream.concat(withSharedEdges(edges), noise).toArray();
  }

  static int[] randomInts(int n) {
    return random().ints(n).toArray();
  }

  static double[] randomDoubles(int n, double from, double to) {
    return random().doubles(n, from, to).toArray();
  }

  static float[] randomFloats(int n) {
    return toFloats(randomDoubles(n, -100, 100));
  }

  static float[] toFloats(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }

  private static DoubleStream withSharedEdges(double[] own) {
    double[] shared = {
      0,
      0.1,
      0.5,
      1,
      1.5,
      2,
      2.5,
      3,
      127.9,
      128,
      300.7,
      32768,
      70000.5,
      0x1p31,
      0x1p32,
      0x1p63,
      Double.POSITIVE_INFINITY,
      Double.NaN
    };
    return DoubleStream.concat(Arrays.stream(own), Arrays.stream(shared))
        .flatMap(v -> DoubleStream.of(v, -v));
  }

  private static SplittableRandom random() {
    return new SplittableRandom(42);
  }
}
