package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

class LocalArrayTest {
  private static final int N = 300;
  private static final int[] PRIMES = {2, 3, 5, 7, 11};

  record Cell(int key, float weight) {}

  @Kernel
  static void choose(@Index int i, int at, int[] a, int[] b, int[] out) {
    int[] own = {i, -i, 7};
    int[] chosen =
        switch (i % 4) {
          case 0 -> a;
          case 1 -> b;
          case 2 -> own;
          default -> PRIMES;
        };
    int[] target = i % 3 == 0 ? out : own;
    target[i % 3 == 0 ? i : 1] += 100;
    out[i] += sum(chosen) + 31 * chosen.length + sum(longer(own, b)) + sum(PRIMES);
    if (i < 4) {
      out[i] += chosen[at];
    }
  }

  private static int sum(int[] values) {
    int sum = 0;
    for (int value : values) {
      sum = sum * 3 + value;
    }
    return sum;
  }

  private static int[] longer(int[] a, int[] b) {
    return a.length > b.length ? a : b;
  }

  @OnEachBackend
  void aVariableRefersToParametersLocalsAndTables(Backend backend) {
    Call choose = Call.of(this, "choose").over(N);
    choose
        .with(2, Values.randomInts(9), Values.randomInts(4), new int[N])
        .assertMatchesJava(backend);
    choose
        .with(0, Values.randomInts(1), Values.randomInts(2), new int[N])
        .assertMatchesJava(backend);
    choose.with(3, new int[9], new int[4], new int[N]).assertFaultsLikeJava(backend);
    choose.with(2, new int[9], new int[2], new int[N]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void pingPong(@Index int i, int[] a, int[] b) {
    int[] from = new int[4];
    int[] to = new int[] {1, 2, 3, i};
    for (int step = 0; step < i % 5; step++) {
      for (int k = 0; k < from.length; k++) {
        to[k] += from[(k + 1) % 4] + step;
      }
      int[] swap = from;
      from = to;
      to = swap;
    }
    int[] first = a;
    // The array is evaluated before the assignment to its variable.
    first[i] = (first = b)[i] + sum(from);
    first[i] = sum(to);
  }

  @OnEachBackend
  void swappingVariablesDoesNotCopy(Backend backend) {
    int[] values = Values.randomInts(N);
    Call.of(this, "pingPong").over(N).with(new int[N], values).assertMatchesJava(backend);
    Call.of(this, "pingPong").over(N).with(values, values).assertMatchesJava(backend);
  }

  @Kernel
  static void fresh(@Index int i, double[] out) {
    for (int round = 0; round < 3; round++) {
      long[] counts = new long[5];
      boolean[] flags = new boolean[3];
      float[][] grid = new float[2][3];
      int k = i + round;
      byte[][] given = {{(byte) k++, (byte) k++}, {(byte) k, -1}};
      Cell[] cells = {new Cell(k, 0.5f), new Cell(-k, round)};
      counts[k % 5] += k;
      flags[k % 3] ^= true;
      float[] row = grid[k % 2];
      row[k % 3] += 1.5f;
      cells[k % 2] = cells[0];
      out[i] =
          out[i] * 3
              + counts[i % 5]
              + (flags[i % 3] ? 1 : 0)
              + given[i % 2][round % 2]
              + cells[1].key() * cells[1].weight()
              + scratch(k)
              + new char[0].length;
      for (float[] each : grid) {
        for (float value : each) {
          out[i] = out[i] * 1.25 + value + each.length * grid.length;
        }
      }
    }
  }

  private static int scratch(int k) {
    short[] cells = new short[4];
    cells[k & 3]++;
    return cells[0] + 2 * cells[1] + 4 * cells[2] + 8 * cells[3];
  }

  @OnEachBackend
  void eachCreationGivesAFreshArray(Backend backend) {
    Call.of(this, "fresh").over(N).with(new double[N]).assertMatchesJava(backend);
  }

  @Kernel
  static void poke(@Index int i, int row, int column, int[] out) {
    int[][] grid = new int[3][4];
    grid[row][column] = 5;
    out[i] = grid[i % 3][i % 4];
  }

  @OnEachBackend
  void eachDimensionIsChecked(Backend backend) {
    Call poke = Call.of(this, "poke").over(12);
    poke.with(2, 3, new int[12]).assertMatchesJava(backend);
    poke.with(0, 4, new int[12]).assertFaultsLikeJava(backend);
    poke.with(1, -1, new int[12]).assertFaultsLikeJava(backend);
    poke.with(3, 0, new int[12]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void largest(@Index int i, int[] in, int[] out) {
    int[] cells = new int[8192];
    for (int k = 0; k < 32; k++) {
      cells[in[(i + k) % in.length] & 8191] += k;
    }
    for (int k = 16; k < 48; k++) {
      out[i] = out[i] * 31 + cells[in[(i + k) % in.length] & 8191];
    }
  }

  /** A CPU driver keeps the arrays of a whole group on one thread's stack. */
  @OnEachBackend
  void theLargestArrayIsSafeInFullGroups(Backend backend) {
    int n = 16_384;
    Call.of(this, "largest")
        .over(n)
        .with(Values.randomInts(999), new int[n])
        .assertMatchesJava(backend);
  }
}
