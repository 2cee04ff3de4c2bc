package dev.kilncl.runtime;

/** The Java side of the kernels in {@code Fixture.cl}, which is not the compiler's output. */
final class Fixture {
  private Fixture() {}

  static void saxpy(int i, float a, float[] x, float[] y) {
    y[i] = a * x[i] + y[i];
  }

  static void divide(int i, int[] in, int[] out) {
    out[i] = quotient(in[i]);
  }

  private static int quotient(int divisor) {
    return 100 / divisor;
  }

  static void increment(int i, int[] in, int[] out) {
    out[i] = in[i] + 1;
  }

  static void place(int y, int x, int[] row, int[] out) {
    out[y * row.length + x] = 1000 * y + x;
  }

  static void broken(int i) {
    throw new UnsupportedOperationException("broken " + i);
  }
}
