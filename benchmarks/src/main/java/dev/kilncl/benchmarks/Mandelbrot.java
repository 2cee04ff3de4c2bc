package dev.kilncl.benchmarks;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceInts;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** A loop whose length differs between neighbours: bound by arithmetic. */
final class Mandelbrot implements Workload {
  private record View(int size, int limit) {
    float scale() {
      return 2.5f / size;
    }

    int pixels() {
      return size * size;
    }
  }

  @Kernel
  static void mandelbrot(
      @Index int y, @Index int x, int size, float scale, int limit, int[] counts) {
    float cr = -2f + x * scale;
    float ci = -1.25f + y * scale;
    float zr = 0;
    float zi = 0;
    int steps = 0;
    while (steps < limit && zr * zr + zi * zi <= 4) {
      float next = zr * zr - zi * zi + cr;
      zi = 2 * zr * zi + ci;
      zr = next;
      steps++;
    }
    counts[y * size + x] = steps;
  }

  @Override
  public String name() {
    return "mandelbrot";
  }

  @Override
  public Contest prepare(Bench bench) {
    View view = bench.plain().isGpu() ? new View(4096, 1000) : new View(1024, 128);
    int[] expected = new int[view.pixels()];
    drawInParallel(view, expected);
    return new Contest(
        view.size() + "^2, " + view.limit() + " steps",
        kiln(bench, view, expected),
        handWritten(bench.plain(), view, expected),
        parallelJava(view, expected));
  }

  private static Contender kiln(Bench bench, View view, int[] expected) {
    var launcher = MandelbrotLauncher.on(bench.kiln());
    int size = view.size();
    DeviceInts counts = bench.kiln().ints(view.pixels());
    return new Contender(
        Team.KILN,
        () -> counts.upload(new int[view.pixels()]),
        bench.finished(
            () -> launcher.mandelbrot(size, size, size, view.scale(), view.limit(), counts)),
        () -> Arrays.equals(counts.download(), expected));
  }

  private static Contender handWritten(PlainOpenCl plain, View view, int[] expected) {
    cl_mem counts = plain.allocate(view.pixels());
    cl_kernel kernel =
        plain.kernel(
            plain.build("mandelbrot.cl"),
            "mandelbrot",
            view.size(),
            view.scale(),
            view.limit(),
            counts);
    var tuner = new Tuner(plain);
    tuner.trySquare("one pixel each", kernel, view.size());
    return tuner.fastest(
        () -> plain.write(counts, new int[view.pixels()]),
        () -> Arrays.equals(plain.readInts(counts, view.pixels()), expected));
  }

  private static Contender parallelJava(View view, int[] expected) {
    int[] counts = new int[view.pixels()];
    return new Contender(
        Team.PARALLEL_JAVA,
        () -> Arrays.fill(counts, 0),
        () -> drawInParallel(view, counts),
        () -> Arrays.equals(counts, expected));
  }

  private static void drawInParallel(View view, int[] counts) {
    IntStream.range(0, view.size())
        .parallel()
        .forEach(
            y -> {
              for (int x = 0; x < view.size(); x++) {
                mandelbrot(y, x, view.size(), view.scale(), view.limit(), counts);
              }
            });
  }
}
