package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** A driver that vectorises a loop must not reorder its floating arithmetic. */
class SummationOrderTest {
  private static final int ROWS = 64;
  private static final int WIDTH = 4000;

  @Kernel
  static void floatSums(@Index int row, int width, float[] in, float[] out) {
    float sum = 0;
    for (int k = 0; k < width; k++) {
      sum += in[row * width + k];
    }
    out[row] = sum;
  }

  @Kernel
  static void doubleSquares(@Index int row, int width, double[] in, double[] out) {
    double sum = 0;
    for (int k = 0; k < width; k++) {
      sum += in[row * width + k] * in[row * width + k];
    }
    out[row] = sum;
  }

  @OnEachBackend
  void floatsAreAddedInOrder(Backend backend) {
    Call.of(this, "floatSums")
        .over(ROWS)
        .with(WIDTH, Values.randomFloats(ROWS * WIDTH), new float[ROWS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void doublesAreAddedInOrder(Backend backend) {
    Call.of(this, "doubleSquares")
        .over(ROWS)
        .with(WIDTH, Values.randomDoubles(ROWS * WIDTH, -100, 100), new double[ROWS])
        .assertMatchesJava(backend);
  }
}
