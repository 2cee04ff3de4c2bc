package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Family;
import dev.kilncl.fuzz.generate.RandomKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Consecutive seeds whose kernels share a class, and so the driver's cost of building a program.
 */
record Batch(Family family, long from, int count) {
  static final int SIZE = 20;

  /** Cuts a range of seeds at the multiples of {@link #SIZE}. */
  static List<Batch> cover(Family family, long from, long count) {
    List<Batch> batches = new ArrayList<>();
    for (long seed = from; seed < from + count; ) {
      long end = Math.min(from + count, (seed / SIZE + 1) * SIZE);
      batches.add(new Batch(family, seed, (int) (end - seed)));
      seed = end;
    }
    return batches;
  }

  List<Long> seeds() {
    return LongStream.range(from, from + count).boxed().toList();
  }

  List<RandomKernel> kernels() {
    return seeds().stream().map(family::kernel).toList();
  }

  /** Is the same for a seed whether it runs alone or with its neighbours. */
  boolean enablesAssertions() {
    return from / SIZE % 4 != 3;
  }

  /** Whether the driver is to compile the versions that no launch takes, which doubles its time. */
  boolean compilesEveryVersion() {
    return from / SIZE % 10 == 1;
  }
}
