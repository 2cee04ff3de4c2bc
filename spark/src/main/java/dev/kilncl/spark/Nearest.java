package dev.kilncl.spark;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** The kernel of a round of k-means. Points and centres lie one after another in their arrays. */
final class Nearest {
  private Nearest() {}

  /**
   * Adds a point to the sum and the count of its nearest centre. The sums are integers, in units of
   * {@code 1 / scale}, so that they do not depend on the order of the additions.
   */
  @Kernel
  static void tally(
      @Index int point,
      int dimensions,
      float[] points,
      float[] centres,
      double scale,
      long[] sums,
      long[] counts) {
    int nearest = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int centre = 0; centre < counts.length; centre++) {
      double distance = distance(dimensions, points, point, centres, centre);
      if (distance < least) {
        least = distance;
        nearest = centre;
      }
    }
    for (int d = 0; d < dimensions; d++) {
      Atomics.add(sums, nearest * dimensions + d, (long) (points[point * dimensions + d] * scale));
    }
    Atomics.add(counts, nearest, 1L);
  }

  /** Returns the square of the distance, as a double because a float could overflow. */
  static double distance(int dimensions, float[] a, int i, float[] b, int j) {
    double sum = 0;
    for (int d = 0; d < dimensions; d++) {
      double difference = (double) a[i * dimensions + d] - b[j * dimensions + d];
      sum += difference * difference;
    }
    return sum;
  }
}
