package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.lang.reflect.Array;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded inputs, and comparisons that are quick and brief on long arrays. */
final class Data {
  private Data() {}

  static float[] floats(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }

  static double[] doubles(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }

  /** Small whole numbers, whose floating sums are exact in any order. */
  static double[] whole(int length) {
    return new Random(length).ints(length, -9, 10).asDoubleStream().toArray();
  }

  /** Takes two arrays of one primitive type. */
  static void assertSame(Object actual, Object expected) {
    if (!Objects.deepEquals(actual, expected)) {
      int length = Array.getLength(expected);
      assertThat(Array.getLength(actual)).isEqualTo(length);
      for (int i = 0; i < length; i++) {
        assertWithMessage("element %s of %s", i, length)
            .that(Array.get(actual, i))
            .isEqualTo(Array.get(expected, i));
      }
      throw new AssertionError("The arrays differ in type");
    }
  }
}
