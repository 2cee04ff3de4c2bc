package dev.kilncl.algorithms;

import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.Grid;

/**
 * Multiplies floats. A group makes a square of the product, and each of its work-items several
 * squares of 4 by 4 in registers. While it multiplies one slice of the factors in local memory, it
 * fetches the next, and likewise each row of a slice.
 */
final class FloatMatmul {
  private static final int SIDE = 128;
  private static final int DEPTH = 8;

  /** The size of a work-item's part of the product. */
  private static final int ROWS = 8;

  private static final int COLUMNS = SIDE / 8;
  private static final int GROUP = SIDE / ROWS * 8;

  /** How many vectors of each factor's slice a work-item fetches. */
  private static final int RUNS = SIDE * DEPTH / 4 / GROUP;

  /** A slice of the left factor is stored by column, and padded against conflicts between banks. */
  private static final int PITCH = SIDE + 4;

  private FloatMatmul() {}

  /** It takes whole squares and slices, so that the compiler sees that every row is aligned. */
  static boolean suits(Layout layout) {
    return layout.a().isAlong()
        && !layout.b().isAlong()
        && !layout.adds()
        && layout.a().lines() % SIDE == 0
        && layout.b().lines() % SIDE == 0
        && layout.k() % DEPTH == 0;
  }

  static void run(Work work, Layout layout, DeviceFloats a, DeviceFloats b, DeviceFloats c) {
    Grid grid = Grid.groups(layout.b().lines() / SIDE, layout.a().lines() / SIDE);
    work.launcher(FloatMatmulLauncher::on, FloatMatmulLauncher::on)
        .multiply(grid, layout.k() / DEPTH, a, b, c);
  }

  @Kernel(group = GROUP)
  static void multiply(WorkItem w, int slices, float[] a, float[] b, float[] c) {
    int n = w.groupCount(0) * SIDE;
    int k = slices * DEPTH;
    float[] left = w.localFloats(2 * DEPTH * PITCH);
    float[] right = w.localFloats(2 * DEPTH * SIDE);
    // The work-items of a sub-group stand in 4 rows and 8 columns.
    int y = w.itemIndex() / SubGroup.SIZE * (4 * ROWS) + w.itemIndex() / 8 % 4 * 4;
    int x = w.itemIndex() % 8 * 4;

    float[] sums = new float[ROWS * COLUMNS];
    float[] fetched = new float[8 * RUNS];
    float[] even = new float[ROWS + COLUMNS];
    float[] odd = new float[ROWS + COLUMNS];
    fetch(w, a, b, n, k, 0, fetched);
    stage(w, fetched, 0, left, right);
    w.barrier();
    read(left, right, 0, y, x, even);
    for (int slice = 0; slice < slices; slice++) {
      int side = (slice & 1) * DEPTH;
      fetch(w, a, b, n, k, Math.min(slice + 1, slices - 1) * DEPTH, fetched);
      for (int inner = 0; inner < DEPTH - 2; inner += 2) {
        read(left, right, side + inner + 1, y, x, odd);
        accumulate(even, sums);
        read(left, right, side + inner + 2, y, x, even);
        accumulate(odd, sums);
      }
      read(left, right, side + DEPTH - 1, y, x, odd);
      accumulate(even, sums);
      stage(w, fetched, DEPTH - side, left, right);
      w.barrier();
      read(left, right, DEPTH - side, y, x, even);
      accumulate(odd, sums);
    }
    for (int i = 0; i < ROWS; i++) {
      for (int j = 0; j < COLUMNS; j += 4) {
        int row = w.groupId(1) * SIDE + y + i / 4 * 16 + i % 4;
        Float4.load(sums, COLUMNS * i + j).store(c, row * n + (w.groupId(0) * SIDE + x + 8 * j));
      }
    }
  }

  private static void fetch(
      WorkItem w, float[] a, float[] b, int n, int k, int inner, float[] fetched) {
    for (int r = 0; r < RUNS; r++) {
      Float4.load(a, (w.groupId(1) * SIDE + row(w, r, DEPTH)) * k + (inner + column(w, DEPTH)))
          .store(fetched, 8 * r);
      Float4.load(b, (inner + row(w, r, SIDE)) * n + (w.groupId(0) * SIDE + column(w, SIDE)))
          .store(fetched, 8 * r + 4);
    }
  }

  private static void stage(WorkItem w, float[] fetched, int side, float[] left, float[] right) {
    for (int r = 0; r < RUNS; r++) {
      for (int i = 0; i < 4; i++) {
        left[(side + column(w, DEPTH) + i) * PITCH + row(w, r, DEPTH)] = fetched[8 * r + i];
      }
      Float4.load(fetched, 8 * r + 4)
          .store(right, (side + row(w, r, SIDE)) * SIDE + column(w, SIDE));
    }
  }

  private static void read(float[] left, float[] right, int inner, int y, int x, float[] factors) {
    for (int i = 0; i < ROWS; i += 4) {
      Float4.load(left, inner * PITCH + y + 4 * i).store(factors, i);
    }
    for (int j = 0; j < COLUMNS; j += 4) {
      Float4.load(right, inner * SIDE + x + 8 * j).store(factors, ROWS + j);
    }
  }

  private static void accumulate(float[] factors, float[] sums) {
    for (int i = 0; i < ROWS; i++) {
      for (int j = 0; j < COLUMNS; j++) {
        sums[COLUMNS * i + j] = Math.fma(factors[i], factors[ROWS + j], sums[COLUMNS * i + j]);
      }
    }
  }

  /** Where a work-item's vector is in a slice of some width. */
  private static int row(WorkItem w, int run, int width) {
    return w.itemIndex() / (width / 4) + run * (GROUP * 4 / width);
  }

  private static int column(WorkItem w, int width) {
    return w.itemIndex() % (width / 4) * 4;
  }
}
