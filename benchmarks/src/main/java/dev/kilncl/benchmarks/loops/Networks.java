package dev.kilncl.benchmarks.loops;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** The layers of neural networks that memory bounds. */
final class Networks {
  private Networks() {}

  @Kernel
  static void softmax(@Index int row, int n, float[] a, float[] out) {
    float most = Float.NEGATIVE_INFINITY;
    for (int k = 0; k < n; k++) {
      most = Math.max(most, a[row * n + k]);
    }
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += FloatMath.exp(a[row * n + k] - most);
    }
    for (int k = 0; k < n; k++) {
      out[row * n + k] = FloatMath.exp(a[row * n + k] - most) / sum;
    }
  }

  static Loop softmax(Data data, KilnArrays on) {
    int n = 1000;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    float[] out = data.output(new float[rows * n]);
    var launcher = NetworksLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.softmax(rows, n, on.of(a), on.of(out)),
        () -> Parallel.forRows(rows, row -> softmax(row, n, a, out)),
        1e-5);
  }

  @Kernel
  static void layerNorm(@Index int row, int n, float[] a, float[] gain, float[] out) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k];
    }
    float mean = sum / n;
    float squares = 0;
    for (int k = 0; k < n; k++) {
      float off = a[row * n + k] - mean;
      squares += off * off;
    }
    float scale = 1 / FloatMath.sqrt(squares / n + 1e-5f);
    for (int k = 0; k < n; k++) {
      out[row * n + k] = (a[row * n + k] - mean) * scale * gain[k];
    }
  }

  static Loop layerNorm(Data data, KilnArrays on) {
    int n = 768;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    float[] gain = data.floats(n);
    float[] out = data.output(new float[rows * n]);
    var launcher = NetworksLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.layerNorm(rows, n, on.of(a), on.of(gain), on.of(out)),
        () -> Parallel.forRows(rows, row -> layerNorm(row, n, a, gain, out)));
  }

  @Kernel
  static void biasRelu(@Index int i, int n, float[] a, float[] bias, float[] out) {
    out[i] = Math.max(0, a[i] - bias[i % n]);
  }

  static Loop biasRelu(Data data, KilnArrays on) {
    int n = 3000;
    int rows = data.elements / n;
    float[] a = data.floats(rows * n);
    float[] bias = data.floats(n);
    float[] out = data.output(new float[rows * n]);
    var launcher = NetworksLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.biasRelu(rows * n, n, on.of(a), on.of(bias), on.of(out)),
        () ->
            Parallel.forBlocks(
                rows * n,
                (from, to) -> {
                  for (int i = from; i < to; i++) {
                    biasRelu(i, n, a, bias, out);
                  }
                }));
  }

  @Kernel
  static void maxPool(@Index int y, @Index int x, int width, float[] in, float[] out) {
    int at = 2 * y * 2 * width + 2 * x;
    out[y * width + x] =
        Math.max(
            Math.max(in[at], in[at + 1]), Math.max(in[at + 2 * width], in[at + 2 * width + 1]));
  }

  static Loop maxPool(Data data, KilnArrays on) {
    int width = 56;
    int height = data.elements / 4 / width;
    float[] in = data.floats(4 * height * width);
    float[] out = data.output(new float[height * width]);
    var launcher = NetworksLauncher.on(on.context);
    return new Loop(
        Loop.size(height, width),
        () -> launcher.maxPool(height, width, width, on.of(in), on.of(out)),
        () ->
            Parallel.forRows(
                height,
                y -> {
                  for (int x = 0; x < width; x++) {
                    maxPool(y, x, width, in, out);
                  }
                }));
  }

  @Kernel
  static void quantised(
      @Index int row, int n, byte[] weights, byte[] x, float[] scales, float[] out) {
    int sum = 0;
    for (int k = 0; k < n; k++) {
      sum += weights[row * n + k] * x[k];
    }
    out[row] = sum * scales[row];
  }

  static Loop quantised(Data data, KilnArrays on) {
    int n = 4096;
    int rows = data.elements / n * 4;
    byte[] weights = data.bytes(rows * n);
    byte[] x = data.bytes(n);
    float[] scales = data.floats(rows);
    float[] out = data.output(new float[rows]);
    var launcher = NetworksLauncher.on(on.context);
    return new Loop(
        Loop.size(rows, n),
        () -> launcher.quantised(rows, n, on.of(weights), on.of(x), on.of(scales), on.of(out)),
        () -> Parallel.forRows(rows, row -> quantised(row, n, weights, x, scales, out)));
  }
}
