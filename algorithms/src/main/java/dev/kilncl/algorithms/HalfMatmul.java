package dev.kilncl.algorithms;

import dev.kilncl.kernel.Float2;
import dev.kilncl.kernel.Halves;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Int4;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.Tiles;
import dev.kilncl.kernel.WorkItem;

/**
 * Multiplies half floats on tensor cores. A group makes a square of the product, and each of its
 * four sub-groups a quarter. While it multiplies one slice of the factors in local memory, it
 * fetches the next.
 */
final class HalfMatmul {
  static final int SIDE = 128;
  static final int DEPTH = 32;

  private static final int GROUP = 4 * SubGroup.SIZE;

  /** How many tiles a sub-group has along each side. */
  private static final int TILES = SIDE / 2 / Tiles.SIDE;

  /**
   * How many halves are moved at once. Rows are padded by as many against conflicts between banks.
   */
  private static final int RUN = 8;

  private static final int LEFT_PITCH = DEPTH + RUN;
  private static final int RIGHT_PITCH = SIDE + RUN;

  /** How many runs of each factor's slice a work-item fetches. */
  private static final int RUNS = SIDE * DEPTH / RUN / GROUP;

  private HalfMatmul() {}

  /** A run of neighbours in a row of a matrix. */
  private interface Source {
    Int4 get(int row, int column);
  }

  private interface Target {
    void set(int row, int column, Float2 values);
  }

  @Kernel
  static void widen(@Index int i, short[] halves, float[] floats) {
    floats[i] = Halves.toFloat(halves[i]);
  }

  /** For matrices made of whole squares and slices. The compiler sees that every row is aligned. */
  @Kernel(group = GROUP)
  static void whole(WorkItem w, int slices, short[] a, short[] b, float[] c) {
    int n = w.groupCount(0) * SIDE;
    int k = slices * DEPTH;
    multiply(
        w,
        slices,
        (row, column) -> Int4.loadPacked(a, row * k + column),
        (row, column) -> Int4.loadPacked(b, row * n + column),
        (row, column, values) -> values.store(c, row * n + column));
  }

  @Kernel(group = GROUP)
  static void ragged(WorkItem w, int m, int n, int k, short[] a, short[] b, float[] c) {
    multiply(
        w,
        Math.max(1, Spans.count(k, DEPTH)),
        (row, column) -> load(a, m, k, row, column),
        (row, column) -> load(b, k, n, row, column),
        (row, column, values) -> {
          store(c, m, n, row, column, values.x());
          store(c, m, n, row, column + 1, values.y());
        });
  }

  private static void multiply(WorkItem w, int slices, Source a, Source b, Target c) {
    short[] left = w.localShorts(2 * SIDE * LEFT_PITCH);
    short[] right = w.localShorts(2 * DEPTH * RIGHT_PITCH);
    int y = w.subGroup().id() / 2 * (SIDE / 2);
    int x = w.subGroup().id() % 2 * (SIDE / 2);
    float[] sums = new float[TILES * TILES * Tiles.SUMS];
    int[] fetched = new int[8 * RUNS];

    fetch(w, a, b, 0, fetched);
    for (int slice = 0; slice < slices; slice++) {
      int inLeft = (slice & 1) * SIDE * LEFT_PITCH;
      int inRight = (slice & 1) * DEPTH * RIGHT_PITCH;
      for (int r = 0; r < RUNS; r++) {
        Int4.load(fetched, 8 * r)
            .storePacked(left, inLeft + row(w, r, DEPTH) * LEFT_PITCH + column(w, DEPTH));
        Int4.load(fetched, 8 * r + 4)
            .storePacked(right, inRight + row(w, r, SIDE) * RIGHT_PITCH + column(w, SIDE));
      }
      w.barrier();

      fetch(w, a, b, Math.min(slice + 1, slices - 1) * DEPTH, fetched);
      for (int inner = 0; inner < DEPTH; inner += Tiles.SIDE) {
        accumulate(
            w,
            left,
            inLeft + y * LEFT_PITCH + inner,
            right,
            inRight + inner * RIGHT_PITCH + x,
            sums);
      }
    }

    for (int tile = 0; tile < TILES * TILES; tile++) {
      int top = w.groupId(1) * SIDE + y + tile / TILES * Tiles.SIDE;
      int start = w.groupId(0) * SIDE + x + tile % TILES * Tiles.SIDE;
      for (int pair = 0; pair < Tiles.SUMS / 2; pair++) {
        // The column is even. Saying so proves that its neighbour is in the tile too.
        int column = Tiles.column(w, 2 * pair) & (Tiles.SIDE - 2);
        c.set(
            top + Tiles.row(w, 2 * pair),
            start + column,
            Float2.load(sums, tile * Tiles.SUMS + 2 * pair));
      }
    }
  }

  private static void accumulate(
      WorkItem w, short[] left, int inLeft, short[] right, int inRight, float[] sums) {
    Tiles.Right[] columns = {
      Tiles.loadRight(w, right, inRight, RIGHT_PITCH),
      Tiles.loadRight(w, right, inRight + Tiles.SIDE, RIGHT_PITCH),
      Tiles.loadRight(w, right, inRight + 2 * Tiles.SIDE, RIGHT_PITCH),
      Tiles.loadRight(w, right, inRight + 3 * Tiles.SIDE, RIGHT_PITCH)
    };
    for (int i = 0; i < TILES; i++) {
      Tiles.Left rows = Tiles.loadLeft(w, left, inLeft + i * Tiles.SIDE * LEFT_PITCH, LEFT_PITCH);
      for (int j = 0; j < TILES; j++) {
        Tiles.multiplyAdd(w, rows, columns[j], sums, (i * TILES + j) * Tiles.SUMS);
      }
    }
  }

  private static void fetch(WorkItem w, Source a, Source b, int inner, int[] fetched) {
    for (int r = 0; r < RUNS; r++) {
      a.get(w.groupId(1) * SIDE + row(w, r, DEPTH), inner + column(w, DEPTH)).store(fetched, 8 * r);
      b.get(inner + row(w, r, SIDE), w.groupId(0) * SIDE + column(w, SIDE))
          .store(fetched, 8 * r + 4);
    }
  }

  /** Where a work-item's run is in a slice of some width. */
  private static int row(WorkItem w, int run, int width) {
    return w.itemIndex() / (width / RUN) + run * (GROUP * RUN / width);
  }

  private static int column(WorkItem w, int width) {
    return w.itemIndex() % (width / RUN) * RUN;
  }

  private static Int4 load(short[] matrix, int rows, int columns, int row, int column) {
    if (row < rows && column <= columns - RUN) {
      return Int4.loadPacked(matrix, row * columns + column);
    }
    short[] each = new short[RUN];
    for (int i = 0; i < RUN; i++) {
      int at = column + i;
      each[i] = row < rows && at < columns ? matrix[row * columns + at] : 0;
    }
    return Int4.loadPacked(each, 0);
  }

  private static void store(
      float[] matrix, int rows, int columns, int row, int column, float value) {
    if (row < rows && column < columns) {
      matrix[row * columns + column] = value;
    }
  }
}
