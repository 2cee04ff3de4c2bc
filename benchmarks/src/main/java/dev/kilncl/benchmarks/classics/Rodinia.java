package dev.kilncl.benchmarks.classics;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;
import java.util.SplittableRandom;

/** Six computations of Rodinia. */
final class Rodinia {
  private Rodinia() {}

  @Kernel
  static void copy(@Index int i, float[] from, float[] to) {
    to[i] = from[i];
  }

  @Kernel
  static void conduct(@Index int y, @Index int x, int n, float[] power, float[] in, float[] out) {
    float here = in[y * n + x];
    float down = in[Math.max(y - 1, 0) * n + x] + in[Math.min(y + 1, n - 1) * n + x] - 2 * here;
    float across = in[y * n + Math.max(x - 1, 0)] + in[y * n + Math.min(x + 1, n - 1)] - 2 * here;
    out[y * n + x] =
        here + 0.1f * (power[y * n + x] + 0.9f * down + 1.1f * across + 0.2f * (80 - here));
  }

  @Kernel
  static void coefficients(
      @Index int y, @Index int x, int n, float noise, float[] image, float[] c) {
    float here = image[y * n + x];
    float north = image[Math.max(y - 1, 0) * n + x] - here;
    float south = image[Math.min(y + 1, n - 1) * n + x] - here;
    float west = image[y * n + Math.max(x - 1, 0)] - here;
    float east = image[y * n + Math.min(x + 1, n - 1)] - here;
    float gradient = (north * north + south * south + west * west + east * east) / (here * here);
    float laplacian = (north + south + west + east) / here;
    float level = 1 + 0.25f * laplacian;
    float variation = (0.5f * gradient - 0.0625f * laplacian * laplacian) / (level * level);
    float value = 1 / (1 + (variation - noise) / (noise * (1 + noise)));
    c[y * n + x] = value < 0 ? 0 : value > 1 ? 1 : value;
  }

  @Kernel
  static void diffuse(@Index int y, @Index int x, int n, float[] image, float[] c, float[] out) {
    int at = y * n + x;
    int below = Math.min(y + 1, n - 1) * n + x;
    int right = y * n + Math.min(x + 1, n - 1);
    float here = image[at];
    float own = image[Math.max(y - 1, 0) * n + x] + image[y * n + Math.max(x - 1, 0)] - 2 * here;
    out[at] =
        here
            + 0.125f
                * (c[at] * own
                    + c[below] * (image[below] - here)
                    + c[right] * (image[right] - here));
  }

  @Kernel
  static void extend(@Index int x, int n, int row, int[] wall, int[] in, int[] out) {
    int least = Math.min(in[Math.max(x - 1, 0)], Math.min(in[x], in[Math.min(x + 1, n - 1)]));
    out[x] = least + wall[row * n + x];
  }

  @Kernel
  static void distances(
      @Index int i, float latitude, float longitude, float[] places, float[] out) {
    float north = places[2 * i] - latitude;
    float east = places[2 * i + 1] - longitude;
    out[i] = FloatMath.sqrt(north * north + east * east);
  }

  @Kernel
  static void assign(
      @Index int i, int clusters, int features, float[] points, float[] centres, int[] nearest) {
    int best = 0;
    float least = Float.MAX_VALUE;
    for (int c = 0; c < clusters; c++) {
      float sum = 0;
      for (int k = 0; k < features; k++) {
        float off = points[i * features + k] - centres[c * features + k];
        sum += off * off;
      }
      if (sum < least) {
        least = sum;
        best = c;
      }
    }
    nearest[i] = best;
  }

  @Kernel
  static void multipliers(@Index int i, int n, int at, float[] a, float[] m) {
    m[at + 1 + i] = a[(at + 1 + i) * n + at] / a[at * n + at];
  }

  @Kernel
  static void eliminate(@Index int i, @Index int j, int n, int at, float[] m, float[] a) {
    a[(at + 1 + i) * n + at + j] -= m[at + 1 + i] * a[at * n + at + j];
  }

  /** Ten steps of a chip's temperature. */
  static void hotspot(Computation run) {
    int n = run.size(4096, 512);
    float[] power = run.random(n * n);
    float[] even = run.random(n * n);
    float[] odd = run.random(n * n);
    for (int step = 0; step < 10; step += 2) {
      run.launch("conduct", List.of(n, n), n, power, even, odd);
      run.launch("conduct", List.of(n, n), n, power, odd, even);
    }
  }

  /** A step of diffusion that takes speckles from an image. */
  static void srad(Computation run) {
    int n = run.size(8192, 1024);
    float[] image = run.random(n * n);
    float[] c = run.random(n * n);
    float[] out = run.random(n * n);
    run.launch("coefficients", List.of(n, n), n, 0.08f, image, c);
    run.launch("diffuse", List.of(n, n), n, image, c, out);
  }

  /** The cheapest ways down a wall of 32 rows. */
  static void pathfinder(Computation run) {
    int n = run.size(1 << 22, 1 << 17);
    int[] wall = new SplittableRandom(1).ints(32L * n, 0, 10).toArray();
    int[] even = new int[n];
    int[] odd = new int[n];
    for (int row = 0; row < 32; row += 2) {
      run.launch("extend", List.of(n), n, row, wall, even, odd);
      run.launch("extend", List.of(n), n, row + 1, wall, odd, even);
    }
  }

  /** The distances of places from one. */
  static void neighbours(Computation run) {
    int n = run.size(1 << 26, 1 << 21);
    run.launch("distances", List.of(n), 0.7f, 1.2f, run.random(2 * n), new float[n]);
  }

  /** The nearest of 5 centres for points of 34 features. */
  static void kmeans(Computation run) {
    int n = run.size(1 << 21, 1 << 16);
    run.launch("assign", List.of(n), 5, 34, run.random(34 * n), run.random(34 * 5), new int[n]);
  }

  /** Elimination without pivoting. */
  static void gaussian(Computation run) {
    int n = run.size(2048, 256);
    float[] given = run.random(n * n);
    float[] a = run.random(n * n);
    float[] m = run.random(n);
    for (int i = 0; i < n; i++) {
      given[i * n + i] += n;
    }
    run.launch("copy", List.of(n * n), given, a);
    for (int at = 0; at < n - 1; at++) {
      run.launch("multipliers", List.of(n - 1 - at), n, at, a, m);
      run.launch("eliminate", List.of(n - 1 - at, n - at), n, at, m, a);
    }
  }
}
