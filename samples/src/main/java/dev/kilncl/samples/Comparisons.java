package dev.kilncl.samples;

import static dev.kilncl.samples.Stopwatch.medianMillis;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Runs each sample three ways: the kernel method in a parallel stream, its launcher on device
 * arrays, and its launcher on Java arrays.
 */
final class Comparisons {
  /** The streams work in blocks, so that the JIT sees a plain inner loop that it can vectorise. */
  private static final int BLOCK = 4096;

  private final DeviceContext context;

  Comparisons(DeviceContext context) {
    this.context = context;
  }

  Comparison saxpy(int n) {
    var blas = BlasLauncher.on(context);
    float a = 1.7f;
    float[] x = randomFloats(n, 1);
    float[] y = randomFloats(n, 2);
    float[] expected = y.clone();
    try (DeviceFloats dx = context.upload(x);
        DeviceFloats dy = context.upload(y)) {
      Runnable java = () -> parallelSaxpy(a, x, expected);
      Runnable resident = finished(() -> blas.saxpy(n, a, dx, dy));
      Runnable copying = () -> blas.saxpy(n, a, x, y);
      runEach(java, resident, copying);
      boolean agrees = Arrays.equals(expected, y) && Arrays.equals(expected, dy.download());
      return timed("saxpy, " + n + " floats", java, resident, copying, agrees);
    }
  }

  Comparison dot(int n) {
    var blas = BlasLauncher.on(context);
    float[] x = randomFloats(n, 3);
    float[] y = randomFloats(n, 4);
    try (DeviceFloats dx = context.upload(x);
        DeviceFloats dy = context.upload(y)) {
      double[] sums = new double[3];
      Runnable java = () -> sums[0] = parallelDot(x, y);
      Runnable resident = () -> sums[1] = blas.dot(n, dx, dy);
      Runnable copying = () -> sums[2] = blas.dot(n, x, y);
      runEach(java, resident, copying);
      // Each adds in its own order, so the last digits may differ.
      boolean agrees = Arrays.stream(sums).allMatch(sum -> Math.abs(sum / sums[0] - 1) <= 1e-4);
      return timed("dot, " + n + " floats", java, resident, copying, agrees);
    }
  }

  /** Leaves Kiln's drawing in {@code result}. */
  Comparison mandelbrot(Picture result) {
    var mandelbrot = MandelbrotLauncher.on(context);
    int width = result.width;
    int height = result.height;
    int[] expected = new int[result.pixels.length];
    try (DeviceInts pixels = context.ints(expected.length)) {
      Runnable java = () -> parallelMandelbrot(width, height, expected);
      Runnable resident = finished(() -> mandelbrot.draw(height, width, width, height, pixels));
      Runnable copying = () -> mandelbrot.draw(height, width, width, height, result.pixels);
      runEach(java, resident, copying);
      boolean agrees =
          Arrays.equals(expected, result.pixels) && Arrays.equals(expected, pixels.download());
      return timed("Mandelbrot, " + width + " x " + height, java, resident, copying, agrees);
    }
  }

  /** Leaves Kiln's blur of {@code source} in {@code result}, which has the same size. */
  Comparison blur(Picture source, Picture result) {
    var blur = BlurLauncher.on(context);
    int width = source.width;
    int height = source.height;
    int[] expected = new int[source.pixels.length];
    try (DeviceInts in = context.upload(source.pixels);
        DeviceInts out = context.ints(expected.length)) {
      Runnable java = () -> parallelBlur(width, height, source.pixels, expected);
      Runnable resident = finished(() -> blur.blur(height, width, width, height, in, out));
      Runnable copying =
          () -> blur.blur(height, width, width, height, source.pixels, result.pixels);
      runEach(java, resident, copying);
      boolean agrees =
          Arrays.equals(expected, result.pixels) && Arrays.equals(expected, out.download());
      return timed("blur, " + width + " x " + height, java, resident, copying, agrees);
    }
  }

  /** A launch on device arrays returns at once, so its time must include the wait. */
  private Runnable finished(Runnable launch) {
    return () -> {
      launch.run();
      context.finish();
    };
  }

  private static void runEach(Runnable... ways) {
    for (Runnable way : ways) {
      way.run();
    }
  }

  private static Comparison timed(
      String sample, Runnable java, Runnable resident, Runnable copying, boolean agrees) {
    return new Comparison(
        sample, medianMillis(java), medianMillis(resident), medianMillis(copying), agrees);
  }

  private static void parallelSaxpy(float a, float[] x, float[] y) {
    blockStarts(x.length)
        .forEach(
            start -> {
              int end = Math.min(x.length, start + BLOCK);
              for (int i = start; i < end; i++) {
                Blas.saxpy(i, a, x, y);
              }
            });
  }

  private static double parallelDot(float[] x, float[] y) {
    return blockStarts(x.length)
        .mapToDouble(
            start -> {
              int end = Math.min(x.length, start + BLOCK);
              float sum = 0;
              for (int i = start; i < end; i++) {
                sum += Blas.dot(i, x, y);
              }
              return sum;
            })
        .sum();
  }

  private static void parallelMandelbrot(int width, int height, int[] pixels) {
    IntStream.range(0, height)
        .parallel()
        .forEach(
            y -> {
              for (int x = 0; x < width; x++) {
                Mandelbrot.draw(y, x, width, height, pixels);
              }
            });
  }

  private static void parallelBlur(int width, int height, int[] in, int[] out) {
    IntStream.range(0, height)
        .parallel()
        .forEach(
            y -> {
              for (int x = 0; x < width; x++) {
                Blur.blur(y, x, width, height, in, out);
              }
            });
  }

  private static IntStream blockStarts(int n) {
    return IntStream.range(0, (n + BLOCK - 1) / BLOCK).parallel().map(block -> block * BLOCK);
  }

  private static float[] randomFloats(int n, long seed) {
    var random = new SplittableRandom(seed);
    float[] values = new float[n];
    for (int i = 0; i < n; i++) {
      values[i] = random.nextFloat();
    }
    return values;
  }
}
