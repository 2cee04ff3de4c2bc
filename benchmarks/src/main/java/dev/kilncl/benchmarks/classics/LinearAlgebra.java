package dev.kilncl.benchmarks.classics;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** The linear algebra and statistics of PolyBench/GPU. */
final class LinearAlgebra {
  private LinearAlgebra() {}

  @Kernel
  static void copy(@Index int i, float[] from, float[] to) {
    to[i] = from[i];
  }

  @Kernel
  static void scaledProduct(
      @Index int i, @Index int j, int n, float alpha, float beta, float[] a, float[] b, float[] c) {
    c[i * n + j] *= beta;
    for (int k = 0; k < n; k++) {
      c[i * n + j] += alpha * a[i * n + k] * b[k * n + j];
    }
  }

  @Kernel
  static void product(@Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
    c[i * n + j] = 0;
    for (int k = 0; k < n; k++) {
      c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
  }

  @Kernel
  static void rankUpdate(
      @Index int i, @Index int j, int n, float alpha, float beta, float[] a, float[] c) {
    c[i * n + j] *= beta;
    for (int k = 0; k < n; k++) {
      c[i * n + j] += alpha * a[i * n + k] * a[j * n + k];
    }
  }

  @Kernel
  static void twoRankUpdates(
      @Index int i, @Index int j, int n, float alpha, float beta, float[] a, float[] b, float[] c) {
    c[i * n + j] *= beta;
    for (int k = 0; k < n; k++) {
      c[i * n + j] += alpha * a[i * n + k] * b[j * n + k] + alpha * b[i * n + k] * a[j * n + k];
    }
  }

  @Kernel
  static void timesVector(@Index int i, int n, float[] a, float[] x, float[] y) {
    y[i] = 0;
    for (int k = 0; k < n; k++) {
      y[i] += a[i * n + k] * x[k];
    }
  }

  @Kernel
  static void transposedTimesVector(@Index int j, int n, float[] a, float[] x, float[] y) {
    y[j] = 0;
    for (int k = 0; k < n; k++) {
      y[j] += a[k * n + j] * x[k];
    }
  }

  @Kernel
  static void addTimesVector(@Index int i, int n, float[] a, float[] x, float[] y) {
    for (int k = 0; k < n; k++) {
      y[i] += a[i * n + k] * x[k];
    }
  }

  @Kernel
  static void addTransposedTimesVector(@Index int j, int n, float[] a, float[] x, float[] y) {
    for (int k = 0; k < n; k++) {
      y[j] += a[k * n + j] * x[k];
    }
  }

  @Kernel
  static void twoTimesVector(
      @Index int i,
      int n,
      float alpha,
      float beta,
      float[] a,
      float[] b,
      float[] x,
      float[] t,
      float[] y) {
    t[i] = 0;
    y[i] = 0;
    for (int k = 0; k < n; k++) {
      t[i] += a[i * n + k] * x[k];
      y[i] += b[i * n + k] * x[k];
    }
    y[i] = alpha * t[i] + beta * y[i];
  }

  @Kernel
  static void columnNorm(@Index int only, int n, int at, float[] a, float[] r) {
    float squares = 0;
    for (int k = 0; k < n; k++) {
      squares += a[k * n + at] * a[k * n + at];
    }
    r[at * n + at + only] = FloatMath.sqrt(squares);
  }

  @Kernel
  static void normalise(@Index int i, int n, int at, float[] a, float[] r, float[] q) {
    q[i * n + at] = a[i * n + at] / r[at * n + at];
  }

  @Kernel
  static void project(@Index int j, int n, int at, float[] a, float[] r, float[] q) {
    if (j > at) {
      r[at * n + j] = 0;
      for (int k = 0; k < n; k++) {
        r[at * n + j] += q[k * n + at] * a[k * n + j];
      }
      for (int k = 0; k < n; k++) {
        a[k * n + j] -= q[k * n + at] * r[at * n + j];
      }
    }
  }

  @Kernel
  static void means(@Index int j, int n, float[] data, float[] mean) {
    mean[j] = 0;
    for (int k = 0; k < n; k++) {
      mean[j] += data[k * n + j];
    }
    mean[j] /= n;
  }

  @Kernel
  static void deviations(@Index int j, int n, float[] data, float[] mean, float[] spread) {
    spread[j] = 0;
    for (int k = 0; k < n; k++) {
      spread[j] += (data[k * n + j] - mean[j]) * (data[k * n + j] - mean[j]);
    }
    spread[j] = FloatMath.sqrt(spread[j] / n);
  }

  @Kernel
  static void centre(@Index int i, @Index int j, int n, float[] data, float[] mean, float[] out) {
    out[i * n + j] = data[i * n + j] - mean[j];
  }

  @Kernel
  static void standardise(
      @Index int i,
      @Index int j,
      int n,
      float root,
      float[] data,
      float[] mean,
      float[] spread,
      float[] out) {
    out[i * n + j] = (data[i * n + j] - mean[j]) / (root * spread[j]);
  }

  @Kernel
  static void columnProducts(@Index int i, int n, float[] data, float[] out) {
    for (int j = i; j < n; j++) {
      out[i * n + j] = 0;
      for (int k = 0; k < n; k++) {
        out[i * n + j] += data[k * n + i] * data[k * n + j];
      }
      out[j * n + i] = out[i * n + j];
    }
  }

  /** C = alpha A B + beta C. */
  static void gemm(Computation run) {
    int n = run.size(2048, 256);
    float[] a = run.random(n * n);
    float[] b = run.random(n * n);
    float[] c = run.random(n * n);
    run.launch("scaledProduct", List.of(n, n), n, 1.5f, 0.5f, a, b, c);
  }

  /** E = (A B) D. */
  static void twoProducts(Computation run) {
    int n = run.size(2048, 256);
    float[] a = run.random(n * n);
    float[] b = run.random(n * n);
    float[] c = run.random(n * n);
    float[] d = run.random(n * n);
    float[] e = run.random(n * n);
    run.launch("product", List.of(n, n), n, a, b, c);
    run.launch("product", List.of(n, n), n, c, d, e);
  }

  /** G = (A B) (C D). */
  static void threeProducts(Computation run) {
    int n = run.size(1024, 256);
    float[] a = run.random(n * n);
    float[] b = run.random(n * n);
    float[] c = run.random(n * n);
    float[] d = run.random(n * n);
    float[] e = run.random(n * n);
    float[] f = run.random(n * n);
    float[] g = run.random(n * n);
    run.launch("product", List.of(n, n), n, a, b, e);
    run.launch("product", List.of(n, n), n, c, d, f);
    run.launch("product", List.of(n, n), n, e, f, g);
  }

  /** C = alpha A A' + beta C. */
  static void syrk(Computation run) {
    int n = run.size(1024, 256);
    float[] a = run.random(n * n);
    float[] c = run.random(n * n);
    run.launch("rankUpdate", List.of(n, n), n, 1.5f, 0.5f, a, c);
  }

  /** C = alpha (A B' + B A') + beta C. */
  static void syr2k(Computation run) {
    int n = run.size(1024, 256);
    float[] a = run.random(n * n);
    float[] b = run.random(n * n);
    float[] c = run.random(n * n);
    run.launch("twoRankUpdates", List.of(n, n), n, 1.5f, 0.5f, a, b, c);
  }

  /** y = A' (A x). */
  static void atax(Computation run) {
    int n = run.size(8192, 1024);
    float[] a = run.random(n * n);
    float[] x = run.random(n);
    float[] t = run.random(n);
    float[] y = run.random(n);
    run.launch("timesVector", List.of(n), n, a, x, t);
    run.launch("transposedTimesVector", List.of(n), n, a, t, y);
  }

  /** q = A p and s = A' r. */
  static void bicg(Computation run) {
    int n = run.size(8192, 1024);
    float[] a = run.random(n * n);
    float[] p = run.random(n);
    float[] q = run.random(n);
    float[] r = run.random(n);
    float[] s = run.random(n);
    run.launch("timesVector", List.of(n), n, a, p, q);
    run.launch("transposedTimesVector", List.of(n), n, a, r, s);
  }

  /** u += A x and v += A' y. */
  static void mvt(Computation run) {
    int n = run.size(8192, 1024);
    float[] a = run.random(n * n);
    float[] x = run.random(n);
    float[] y = run.random(n);
    float[] u = run.random(n);
    float[] v = run.random(n);
    run.launch("addTimesVector", List.of(n), n, a, x, u);
    run.launch("addTransposedTimesVector", List.of(n), n, a, y, v);
  }

  /** y = alpha A x + beta B x. */
  static void gesummv(Computation run) {
    int n = run.size(8192, 1024);
    float[] a = run.random(n * n);
    float[] b = run.random(n * n);
    float[] x = run.random(n);
    float[] t = run.random(n);
    float[] y = run.random(n);
    run.launch("twoTimesVector", List.of(n), n, 1.5f, 0.5f, a, b, x, t, y);
  }

  /** A = Q R, a column at a time. */
  static void gramSchmidt(Computation run) {
    int n = run.size(512, 128);
    float[] given = run.random(n * n);
    float[] a = run.random(n * n);
    float[] q = run.random(n * n);
    float[] r = run.random(n * n);
    run.launch("copy", List.of(n * n), given, a);
    for (int at = 0; at < n; at++) {
      run.launch("columnNorm", List.of(1), n, at, a, r);
      run.launch("normalise", List.of(n), n, at, a, r, q);
      run.launch("project", List.of(n), n, at, a, r, q);
    }
  }

  /** The columns' covariances, unscaled. */
  static void covariance(Computation run) {
    int n = run.size(1024, 256);
    float[] data = run.random(n * n);
    float[] centred = run.random(n * n);
    float[] out = run.random(n * n);
    float[] mean = run.random(n);
    run.launch("means", List.of(n), n, data, mean);
    run.launch("centre", List.of(n, n), n, data, mean, centred);
    run.launch("columnProducts", List.of(n), n, centred, out);
  }

  /** The columns' correlations. */
  static void correlation(Computation run) {
    int n = run.size(1024, 256);
    float[] data = run.random(n * n);
    float[] scores = run.random(n * n);
    float[] out = run.random(n * n);
    float[] mean = run.random(n);
    float[] spread = run.random(n);
    run.launch("means", List.of(n), n, data, mean);
    run.launch("deviations", List.of(n), n, data, mean, spread);
    run.launch("standardise", List.of(n, n), n, (float) Math.sqrt(n), data, mean, spread, scores);
    run.launch("columnProducts", List.of(n), n, scores, out);
  }
}
