package dev.kilncl.samples;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Times work once the JIT and the driver have compiled it. */
final class Stopwatch {
  private static final Duration PHASE = Duration.ofMillis(250);

  private Stopwatch() {}

  static double medianMillis(Runnable work) {
    // The first run may spend a whole phase in the driver's compiler.
    work.run();
    repeat(work, 1);
    List<Long> nanos = repeat(work, 3);
    Collections.sort(nanos);
    return nanos.get(nanos.size() / 2) / 1e6;
  }

  private static List<Long> repeat(Runnable work, int atLeast) {
    var nanos = new ArrayList<Long>();
    long begin = System.nanoTime();
    while (nanos.size() < atLeast || System.nanoTime() - begin < PHASE.toNanos()) {
      long start = System.nanoTime();
      work.run();
      nanos.add(System.nanoTime() - start);
    }
    return nanos;
  }
}
