package dev.kilncl.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;

/** What one pass over the points finds. It is the same in any order, and however they are split. */
final class Survey implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int CANDIDATES_PER_CENTRE = 32;

  private static final class Candidate implements Comparable<Candidate>, Serializable {
    private static final long serialVersionUID = 1;

    final long hash;
    final float[] point;

    Candidate(long hash, float[] point) {
      this.hash = hash;
      this.point = point;
    }

    @Override
    public int compareTo(Candidate other) {
      return hash != other.hash
          ? Long.compare(hash, other.hash)
          : Arrays.compare(point, other.point);
    }
  }

  private final int k;

  /** The distinct points with the least hashes: a random sample that needs no random numbers. */
  private final TreeSet<Candidate> sample = new TreeSet<>();

  private long count;
  private float largest;

  Survey(int k) {
    if (k < 1) {
      throw new IllegalArgumentException("k must be at least 1, but is " + k);
    }
    this.k = k;
  }

  Survey add(Block block) {
    for (int i = 0; i < block.size(); i++) {
      float[] point = block.point(i);
      long hash = 0;
      for (int d = 0; d < point.length; d++) {
        if (!Float.isFinite(point[d])) {
          throw new IllegalArgumentException("A point is not finite: " + Arrays.toString(point));
        }
        // Makes one point of those that differ in the sign of a zero.
        point[d] += 0f;
        largest = Math.max(largest, Math.abs(point[d]));
        hash = new SplittableRandom(hash + Float.floatToIntBits(point[d])).nextLong();
      }
      offer(new Candidate(hash, point));
    }
    count += block.size();
    return this;
  }

  Survey merge(Survey other) {
    other.sample.forEach(this::offer);
    count += other.count;
    largest = Math.max(largest, other.largest);
    return this;
  }

  /** Returns a power of two, as large as lets a long hold the sum of all scaled coordinates. */
  double scale() {
    return Math.scalb(1.0, Long.numberOfLeadingZeros(count) - 2 - Math.getExponent(largest));
  }

  /** Picks centres from the sample, each as far as can be from those before it. */
  Block seeds() {
    if (sample.size() < k) {
      throw new IllegalArgumentException(
          "k is " + k + ", but there are only " + sample.size() + " distinct points");
    }
    List<float[]> points = sample.stream().map(it -> it.point).toList();
    int dimensions = points.get(0).length;
    float[] centres = new float[k * dimensions];
    double[] gaps = new double[points.size()];
    Arrays.fill(gaps, Double.POSITIVE_INFINITY);
    int farthest = 0;
    for (int centre = 0; centre < k; centre++) {
      System.arraycopy(points.get(farthest), 0, centres, centre * dimensions, dimensions);
      farthest = 0;
      for (int i = 0; i < gaps.length; i++) {
        gaps[i] =
            Math.min(gaps[i], Nearest.distance(dimensions, points.get(i), 0, centres, centre));
        farthest = gaps[i] > gaps[farthest] ? i : farthest;
      }
    }
    return new Block(dimensions, centres);
  }

  private void offer(Candidate candidate) {
    if (!sample.isEmpty()) {
      Block.requireSame(sample.first().point.length, candidate.point.length);
    }
    sample.add(candidate);
    if (sample.size() > (long) CANDIDATES_PER_CENTRE * k) {
      sample.pollLast();
    }
  }
}
