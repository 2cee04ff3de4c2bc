package dev.kilncl.benchmarks.harness;

import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Parallel streams over blocks of indices. The caller loops over each block, which lets the JIT
 * inline and vectorise the body as it could not with one call through a stream for each index.
 */
public final class Parallel {
  private static final int BLOCK = 1 << 14;

  /** Work on the indices from {@code from} to just below {@code to}. */
  public interface Block {
    void run(int from, int to);
  }

  private Parallel() {}

  public static void forBlocks(int n, Block block) {
    starts(n).forEach(from -> block.run(from, Math.min(n, from + BLOCK)));
  }

  /** For rows that are much work each. */
  public static void forRows(int rows, IntConsumer row) {
    IntStream.range(0, rows).parallel().forEach(row);
  }

  /** Returns repeatable values from 0.5 to 1.5. Zeros would let a GPU save power and run faster. */
  public static float[] randomFloats(int n, int seed) {
    float[] values = new float[n];
    forBlocks(
        n,
        (from, to) -> {
          var random = new SplittableRandom((long) seed << 32 | from);
          for (int i = from; i < to; i++) {
            values[i] = 0.5f + random.nextFloat();
          }
        });
    return values;
  }

  private static IntStream starts(int n) {
    return IntStream.range(0, (n + BLOCK - 1) / BLOCK).parallel().map(block -> block * BLOCK);
  }
}
