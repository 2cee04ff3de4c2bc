package dev.kilncl.benchmarks.algorithms;

import dev.kilncl.runtime.DeviceContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.BooleanSupplier;

/**
 * One algorithm at one size, written as {@code sgemm:64x4096x4096}. {@link ArrayTrials}, {@link
 * ProductTrials} and {@link TransformTrials} say what the sizes are.
 */
record Job(String text) {
  /** As in {@code vendor.cu}. */
  private static final long WARM_UP_NANOS = 500_000_000;

  private static final int RUNS = 41;

  /** What is timed, what comes before each call, and the check of a call's result. */
  record Trial(Runnable reset, Runnable work, BooleanSupplier isRight) {
    Trial(Runnable work, BooleanSupplier isRight) {
      this(() -> {}, work, isRight);
    }
  }

  String work() {
    return text.substring(0, text.indexOf(':'));
  }

  /** A size that is left out is 1. */
  int size(int number) {
    String[] sizes = text.substring(text.indexOf(':') + 1).split("x", -1);
    return number < sizes.length ? Integer.parseInt(sizes[number]) : 1;
  }

  /** Returns the median time in milliseconds, or NaN if the result is wrong. */
  double time(DeviceContext context) {
    try (DeviceContext scope = context.scope()) {
      Trial trial =
          work().contains("gemm")
              ? ProductTrials.of(this, scope)
              : work().toLowerCase(Locale.ROOT).contains("fft")
                  ? TransformTrials.of(this, scope)
                  : new ArrayTrials(this, scope).trial();
      // The first call builds the kernels.
      nanos(scope, trial);
      long warm = System.nanoTime() + WARM_UP_NANOS;
      do {
        nanos(scope, trial);
      } while (System.nanoTime() - warm < 0);
      long[] nanos = new long[RUNS];
      Arrays.setAll(nanos, run -> nanos(scope, trial));
      Arrays.sort(nanos);
      return trial.isRight.getAsBoolean() ? nanos[RUNS / 2] / 1e6 : Double.NaN;
    }
  }

  private static long nanos(DeviceContext context, Trial trial) {
    trial.reset.run();
    context.finish();
    long start = System.nanoTime();
    trial.work.run();
    context.finish();
    return System.nanoTime() - start;
  }
}
