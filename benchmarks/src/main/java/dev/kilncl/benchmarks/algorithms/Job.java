package dev.kilncl.benchmarks.algorithms;

import dev.kilncl.algorithms.Algorithms;
import dev.kilncl.kernel.Halves;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceShorts;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * One algorithm at one size.
 *
 * @param size the length of an array, or the side of a matrix
 */
record Job(String work, int size) {
  /** As in {@code vendor.cu}. */
  private static final long WARM_UP_NANOS = 500_000_000;

  private static final int RUNS = 41;

  /** How many elements of a product are checked. */
  private static final int SAMPLES = 500;

  /** Returns the median time in milliseconds, or nothing if the result is wrong. */
  OptionalDouble time(DeviceContext context) {
    Algorithms algorithms = Algorithms.on(context);
    return work.endsWith("gemm") ? timeProduct(context, algorithms) : timeInts(context, algorithms);
  }

  private OptionalDouble timeInts(DeviceContext context, Algorithms algorithms) {
    int[] values = new SplittableRandom(1).ints(size).parallel().toArray();
    try (DeviceInts in = context.upload(values);
        DeviceInts out = context.ints(size)) {
      double millis;
      if (work.equals("sum")) {
        millis = median(context, () -> {}, () -> algorithms.sum(in));
        return checked(millis, algorithms.sum(in) == Arrays.stream(values).parallel().sum());
      } else if (work.equals("scan")) {
        millis = median(context, () -> {}, () -> algorithms.inclusiveScan(in, out));
        Arrays.parallelPrefix(values, Integer::sum);
      } else {
        millis = median(context, () -> out.copyFrom(in), () -> algorithms.sort(out));
        Arrays.parallelSort(values);
      }
      return checked(millis, Arrays.equals(out.download(), values));
    }
  }

  /** The factors are floats that halves hold exactly, if the product is of halves. */
  private OptionalDouble timeProduct(DeviceContext context, Algorithms algorithms) {
    boolean ofHalves = work.equals("hgemm");
    SplittableRandom random = new SplittableRandom(1);
    int length = size * size;
    float[] floats = new float[2 * length];
    short[] halves = new short[floats.length];
    for (int i = 0; i < floats.length; i++) {
      float value = random.nextFloat();
      halves[i] = Halves.fromFloat(value);
      floats[i] = ofHalves ? Halves.toFloat(halves[i]) : value;
    }
    try (DeviceFloats wide = context.upload(floats);
        DeviceShorts narrow = context.upload(halves);
        DeviceFloats a = wide.slice(0, length);
        DeviceFloats b = wide.slice(length, 2 * length);
        DeviceShorts halfA = narrow.slice(0, length);
        DeviceShorts halfB = narrow.slice(length, 2 * length);
        DeviceFloats c = context.floats(length)) {
      Runnable run =
          ofHalves
              ? () -> algorithms.matmul(size, size, size, halfA, halfB, c)
              : () -> algorithms.matmul(size, size, size, a, b, c);
      double millis = median(context, () -> {}, run);
      float[] product = c.download();
      return checked(
          millis,
          random
              .ints(SAMPLES, 0, length)
              .allMatch(i -> Math.abs(product[i] / element(floats, i) - 1) < 1e-4));
    }
  }

  private double element(float[] factors, int i) {
    return IntStream.range(0, size)
        .mapToDouble(
            k -> (double) factors[i / size * size + k] * factors[(size + k) * size + i % size])
        .sum();
  }

  private static OptionalDouble checked(double millis, boolean isCorrect) {
    return isCorrect ? OptionalDouble.of(millis) : OptionalDouble.empty();
  }

  private static double median(DeviceContext context, Runnable reset, Runnable work) {
    // The first call builds the kernels.
    nanos(context, reset, work);
    long warm = System.nanoTime() + WARM_UP_NANOS;
    do {
      nanos(context, reset, work);
    } while (System.nanoTime() - warm < 0);
    long[] nanos = new long[RUNS];
    Arrays.setAll(nanos, run -> nanos(context, reset, work));
    Arrays.sort(nanos);
    return nanos[RUNS / 2] / 1e6;
  }

  private static long nanos(DeviceContext context, Runnable reset, Runnable work) {
    reset.run();
    context.finish();
    long start = System.nanoTime();
    work.run();
    context.finish();
    return System.nanoTime() - start;
  }
}
