package dev.kilncl.samples.demo;

import java.util.function.Supplier;

/** A result, and how long it took by the wall clock. */
record Timed<T>(T value, double seconds) {
  private static final int MAX_RUNS = 5;
  private static final double ENOUGH_SECONDS = 0.5;

  static <T> Timed<T> once(Supplier<T> work) {
    long start = System.nanoTime();
    T value = work.get();
    return new Timed<>(value, (System.nanoTime() - start) / 1e9);
  }

  /** Runs the work at least twice, as the first run waits for the driver's compiler or the JIT. */
  static <T> Timed<T> best(Supplier<T> work) {
    Timed<T> best = once(work);
    double spent = 0;
    for (int run = 1; run < MAX_RUNS && spent < ENOUGH_SECONDS; run++) {
      Timed<T> next = once(work);
      spent += next.seconds;
      best = new Timed<>(next.value, Math.min(best.seconds, next.seconds));
    }
    return best;
  }
}
