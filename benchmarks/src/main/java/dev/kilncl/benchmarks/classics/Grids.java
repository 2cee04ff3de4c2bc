package dev.kilncl.benchmarks.classics;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** The convolutions and the field solver of PolyBench/GPU. */
final class Grids {
  private Grids() {}

  @Kernel
  static void convolvePlane(@Index int i, @Index int j, int n, float[] a, float[] b) {
    if (i > 0 && j > 0 && i < n - 1 && j < n - 1) {
      int at = i * n + j;
      float above = 0.1f * a[at - n - 1] + 0.3f * a[at - n] - 0.2f * a[at - n + 1];
      float level = 0.4f * a[at - 1] + 0.9f * a[at] - 0.6f * a[at + 1];
      float below = 0.7f * a[at + n - 1] - 0.5f * a[at + n] + 0.8f * a[at + n + 1];
      b[at] = above + level + below;
    }
  }

  @Kernel
  static void convolveCube(@Index int i, @Index int j, @Index int k, int n, float[] a, float[] b) {
    if (i > 0 && j > 0 && k > 0 && i < n - 1 && j < n - 1 && k < n - 1) {
      int plane = n * n;
      int at = i * plane + j * n + k;
      float front =
          2 * a[at - plane - n - 1]
              + 3 * a[at - plane - n + 1]
              - 4 * a[at - plane + 1]
              + 5 * a[at - plane + n + 1];
      float middle = 6 * a[at - n] - 7 * a[at] + 8 * a[at + n];
      float back =
          9 * a[at + plane - n - 1]
              - 2 * a[at + plane - n + 1]
              + 3 * a[at + plane + 1]
              + 4 * a[at + plane + n + 1];
      b[at] = front + middle + back;
    }
  }

  @Kernel
  static void updateEy(
      @Index int i, @Index int j, int n, int step, float[] source, float[] hz, float[] ey) {
    if (i == 0) {
      ey[j] = source[step];
    } else {
      ey[i * n + j] -= 0.5f * (hz[i * n + j] - hz[(i - 1) * n + j]);
    }
  }

  @Kernel
  static void updateEx(@Index int i, @Index int j, int n, float[] hz, float[] ex) {
    if (j > 0) {
      ex[i * n + j] -= 0.5f * (hz[i * n + j] - hz[i * n + j - 1]);
    }
  }

  @Kernel
  static void updateHz(@Index int i, @Index int j, int n, float[] ex, float[] ey, float[] hz) {
    if (i < n - 1 && j < n - 1) {
      hz[i * n + j] -=
          0.7f * (ex[i * n + j + 1] - ex[i * n + j] + ey[(i + 1) * n + j] - ey[i * n + j]);
    }
  }

  /** Nine weights on a square. */
  static void plane(Computation run) {
    int n = run.size(8192, 1024);
    float[] a = run.random(n * n);
    float[] b = run.random(n * n);
    run.launch("convolvePlane", List.of(n, n), n, a, b);
  }

  /** Eleven weights on a cube. */
  static void cube(Computation run) {
    int n = run.size(384, 96);
    run.launch("convolveCube", List.of(n, n, n), n, run.random(n * n * n), run.random(n * n * n));
  }

  /** Twenty steps of an electromagnetic field. */
  static void fields(Computation run) {
    int n = run.size(4096, 512);
    float[] ex = run.random(n * n);
    float[] ey = run.random(n * n);
    float[] hz = run.random(n * n);
    float[] source = run.random(20);
    for (int step = 0; step < source.length; step++) {
      run.launch("updateEy", List.of(n, n), n, step, source, hz, ey);
      run.launch("updateEx", List.of(n, n), n, hz, ex);
      run.launch("updateHz", List.of(n, n), n, ex, ey, hz);
    }
  }
}
