package dev.kilncl.benchmarks.products;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** The product of two square matrices, in each layout. */
final class TripleLoops {
  private TripleLoops() {}

  @Kernel
  static void plain(@Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[i * n + k] * b[k * n + j];
    }
    c[i * n + j] = sum;
  }

  @Kernel(fastMath = true)
  static void plainFast(@Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    plain(i, j, n, a, b, c);
  }

  @Kernel
  static void firstTransposed(@Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[k * n + i] * b[k * n + j];
    }
    c[i * n + j] = sum;
  }

  @Kernel(fastMath = true)
  static void firstTransposedFast(
      @Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    firstTransposed(i, j, n, a, b, c);
  }

  @Kernel
  static void secondTransposed(@Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[i * n + k] * b[j * n + k];
    }
    c[i * n + j] = sum;
  }

  @Kernel(fastMath = true)
  static void secondTransposedFast(
      @Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    secondTransposed(i, j, n, a, b, c);
  }

  @Kernel
  static void bothTransposed(@Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[k * n + i] * b[j * n + k];
    }
    c[i * n + j] = sum;
  }

  @Kernel(fastMath = true)
  static void bothTransposedFast(
      @Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    bothTransposed(i, j, n, a, b, c);
  }

  @Kernel
  static void adding(@Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    for (int k = 0; k < n; k++) {
      c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
  }

  @Kernel(fastMath = true)
  static void addingFast(@Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    adding(i, j, n, a, b, c);
  }
}
