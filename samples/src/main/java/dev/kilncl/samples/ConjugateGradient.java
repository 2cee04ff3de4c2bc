package dev.kilncl.samples;

import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Solves a sparse system of equations that is symmetric and positive definite. */
public final class ConjugateGradient {
  /** Compressed rows: those of the entries from {@code starts[row]} on belong to a row. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Matrix(int[] starts, int[] columns, double[] values) {
    /** The five-point Laplacian of a square grid whose border is held at zero. */
    public static Matrix poisson(int side) {
      int n = side * side;
      int[] starts = new int[n + 1];
      int[] columns = new int[5 * n - 4 * side];
      double[] values = new double[columns.length];
      int at = 0;
      for (int row = 0; row < n; row++) {
        for (int column : new int[] {row - side, row - 1, row, row + 1, row + side}) {
          boolean isNeighbour = column / side == row / side || column % side == row % side;
          if (column >= 0 && column < n && isNeighbour) {
            columns[at] = column;
            values[at++] = column == row ? 4 : -1;
          }
        }
        starts[row + 1] = at;
      }
      return new Matrix(starts, columns, values);
    }

    /** One element of the product with a vector. */
    public double times(int row, double[] x) {
      double sum = 0;
      for (int at = starts[row]; at < starts[row + 1]; at++) {
        sum += values[at] * x[columns[at]];
      }
      return sum;
    }
  }

  private ConjugateGradient() {}

  /** Improves {@code x} until {@code a x} is close to {@code b}, and returns the rounds taken. */
  @Kernel
  public static int solve(Matrix a, double[] b, double[] x, double tolerance, int maxRounds) {
    double[] r = new double[b.length];
    Arrays.parallelSetAll(r, i -> b[i] - a.times(i, x));
    double[] p = r.clone();
    double[] q = new double[b.length];
    double residue = dot(r, r);
    int round = 0;
    for (; round < maxRounds && Math.sqrt(residue) > tolerance; round++) {
      Arrays.parallelSetAll(q, i -> a.times(i, p));
      double alpha = residue / dot(p, q);
      Arrays.parallelSetAll(x, i -> x[i] + alpha * p[i]);
      Arrays.parallelSetAll(r, i -> r[i] - alpha * q[i]);
      double next = dot(r, r);
      double beta = next / residue;
      Arrays.parallelSetAll(p, i -> r[i] + beta * p[i]);
      residue = next;
    }
    return round;
  }

  private static double dot(double[] u, double[] v) {
    return IntStream.range(0, u.length).parallel().mapToDouble(i -> u[i] * v[i]).sum();
  }
}
