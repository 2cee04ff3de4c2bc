package dev.kilncl.algorithms;

import dev.kilncl.kernel.Copies;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.Tiles;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceShorts;
import dev.kilncl.runtime.Grid;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Multiplies half floats on tensor cores. Each sub-group makes a square of the product, while later
 * slices of the factors are on their way to local memory. A factor that is transposed, or is not
 * made of whole slices, is copied first.
 */
final class HalfMatmul {
  /** The side of a sub-group's square. A group has two rows of them. */
  private static final int SQUARE = 64;

  private static final int HEIGHT = 2 * SQUARE;
  private static final int TILES = SQUARE / Tiles.SIDE;

  /**
   * So many halves are copied at once. Rows are padded by as many against conflicts between banks.
   */
  private static final int RUN = 8;

  /** What the kernel with large slices needs. */
  private static final int LARGE_BYTES = 168 << 10;

  private HalfMatmul() {}

  /** Whether the copies fit in arrays. */
  static boolean suits(int batches, Layout layout) {
    long lines = Math.max(layout.a().lines(), layout.b().lines()) + 4L * SQUARE;
    return (double) batches * lines * (layout.k() + (long) SQUARE) <= Integer.MAX_VALUE;
  }

  static void run(
      Work work, int batches, Layout layout, DeviceShorts a, DeviceShorts b, DeviceFloats c) {
    HalfMatmulLauncher kernels = work.launcher(HalfMatmulLauncher::on, HalfMatmulLauncher::on);
    long largeGroups = (long) batches * layout.tiles(HEIGHT, 4 * SQUARE);
    boolean isLarge =
        work.device().acceleratesTiles()
            && work.device().localMemoryBytes() >= LARGE_BYTES
            && 2 * largeGroups > work.device().computeUnits();
    int width = (isLarge ? 4 : 2) * SQUARE;
    int depth = isLarge ? 64 : 32;
    int slices = Spans.count(layout.k(), depth);
    Grid grid =
        Grid.groups(
            Spans.count(layout.b().lines(), width),
            Spans.count(layout.a().lines(), HEIGHT),
            batches);
    int k = slices * depth;
    DeviceShorts left =
        whole(
            work,
            kernels,
            a,
            layout.a().lines(),
            layout.k(),
            !layout.a().isAlong(),
            grid.groupCount(1, 1) * HEIGHT,
            k);
    DeviceShorts right =
        whole(
            work,
            kernels,
            b,
            layout.k(),
            layout.b().lines(),
            layout.b().isAlong(),
            k,
            grid.groupCount(0, 1) * width);
    int stepA = layout.a().size() == 0 ? 0 : 1;
    int stepB = layout.b().size() == 0 ? 0 : 1;
    if (isLarge) {
      kernels.large(grid, layout, slices, stepA, stepB, left, right, c);
    } else {
      kernels.small(grid, layout, slices, stepA, stepB, left, right, c);
    }
  }

  /** Returns matrices row by row, and padded with zeros to a height and a width. */
  private static DeviceShorts whole(
      Work work,
      HalfMatmulLauncher kernels,
      DeviceShorts given,
      int rows,
      int columns,
      boolean isTurned,
      int height,
      int width) {
    if (!isTurned && rows == height && columns == width) {
      return given;
    }
    int count = given.length() / (rows * columns);
    DeviceShorts copy = work.array(DeviceShorts.class, count * height * width);
    if (isTurned) {
      kernels.turn(count, rows, columns, rows, columns, height, width, given, work.zeroed(copy));
    } else {
      kernels.pad(count, height, width, rows, columns, height, width, given, copy);
    }
    return copy;
  }

  @Kernel
  static void pad(
      @Index int batch,
      @Index int y,
      @Index int x,
      int rows,
      int columns,
      int height,
      int width,
      short[] in,
      short[] out) {
    short element = in[(batch * rows + Math.min(y, rows - 1)) * columns + Math.min(x, columns - 1)];
    out[(batch * height + y) * width + x] = y < rows && x < columns ? element : 0;
  }

  @Kernel
  static void turn(
      @Index int batch,
      @Index int y,
      @Index int x,
      int rows,
      int columns,
      int height,
      int width,
      short[] in,
      short[] out) {
    out[(batch * height + y) * width + x] = in[(batch * columns + x) * rows + y];
  }

  @Kernel(group = 8 * SubGroup.SIZE)
  static void large(
      WorkItem w,
      Layout layout,
      int slices,
      int stepA,
      int stepB,
      short[] a,
      short[] b,
      float[] c) {
    multiply(w, 64, 3, layout, slices, stepA, stepB, a, b, c);
  }

  /** Fits in 48 KiB. */
  @Kernel(group = 4 * SubGroup.SIZE)
  static void small(
      WorkItem w,
      Layout layout,
      int slices,
      int stepA,
      int stepB,
      short[] a,
      short[] b,
      float[] c) {
    multiply(w, 32, 2, layout, slices, stepA, stepB, a, b, c);
  }

  /**
   * Local memory holds so many stages of a slice each. A step is 0 if a factor serves all batches.
   */
  private static void multiply(
      WorkItem w,
      int depth,
      int stages,
      Layout layout,
      int slices,
      int stepA,
      int stepB,
      short[] a,
      short[] b,
      float[] c) {
    int width = w.itemCount() / (2 * SubGroup.SIZE) * SQUARE;
    short[] left = w.localShorts(stages * HEIGHT * (depth + RUN));
    short[] right = w.localShorts(stages * depth * (width + RUN));
    int k = slices * depth;
    int n = w.groupCount(0) * width;
    int top = (w.groupId(2) * stepA * w.groupCount(1) + w.groupId(1)) * HEIGHT;
    int y = w.subGroup().id() % 2 * SQUARE;
    int x = w.subGroup().id() / 2 * SQUARE;
    IntConsumer fetch =
        slice -> {
          int inner = Math.min(slice, slices - 1) * depth;
          copy(w, a, top, inner, k, HEIGHT, depth, left, slice % stages);
          copy(
              w,
              b,
              w.groupId(2) * stepB * k + inner,
              w.groupId(0) * width,
              n,
              depth,
              width,
              right,
              slice % stages);
          Copies.commit();
        };
    for (int slice = 0; slice < stages - 1; slice++) {
      fetch.accept(slice);
    }
    Copies.await(stages - 2);
    w.barrier();
    float[] sums = new float[TILES * TILES * Tiles.SUMS];
    Factors factors = Factors.load(w, left, y, 0, depth, right, 0, x, width);
    for (int slice = 0; slice < slices; slice++) {
      for (int step = 1; step <= depth / Tiles.SIDE; step++) {
        int inner = step % (depth / Tiles.SIDE) * Tiles.SIDE;
        if (inner == 0) {
          Copies.await(stages - 2);
          w.barrier();
        }
        int stage = (slice + step * Tiles.SIDE / depth) % stages;
        Factors next =
            Factors.load(
                w, left, stage * HEIGHT + y, inner, depth, right, stage * depth + inner, x, width);
        if (step == 1) {
          fetch.accept(slice + stages - 1);
        }
        factors.addTo(w, sums);
        factors = next;
      }
    }
    Copies.await(0);
    store(w, layout, w.groupId(1) * HEIGHT + y, w.groupId(0) * width + x, sums, c);
  }

  /** Starts to copy a block of a matrix, with rows of some length, to a stage. */
  private static void copy(
      WorkItem w,
      short[] matrix,
      int top,
      int start,
      int length,
      int height,
      int width,
      short[] near,
      int stage) {
    int column = w.itemIndex() % (width / RUN) * RUN;
    int rows = w.itemCount() * RUN / width;
    for (int i = 0; i < height / rows; i++) {
      int row = w.itemIndex() / (width / RUN) + i * rows;
      Copies.start(
          matrix,
          (top + row) * length + (start + column),
          near,
          (stage * height + row) * (width + RUN) + column);
    }
  }

  /** The tiles of one step, for a sub-group's square. */
  private record Factors(
      Tiles.Left a0,
      Tiles.Left a1,
      Tiles.Left a2,
      Tiles.Left a3,
      Tiles.Right b0,
      Tiles.Right b1,
      Tiles.Right b2,
      Tiles.Right b3) {
    static Factors load(
        WorkItem w,
        short[] left,
        int y,
        int along,
        int depth,
        short[] right,
        int down,
        int x,
        int width) {
      // In runs, so that the compiler sees that each tile is aligned.
      int across = depth / RUN + 1;
      int wide = width / RUN + 1;
      IntFunction<Tiles.Left> a =
          i ->
              Tiles.loadLeft(
                  w, left, RUN * ((y + i * Tiles.SIDE) * across + along / RUN), RUN * across);
      IntFunction<Tiles.Right> b =
          j ->
              Tiles.loadRight(
                  w, right, RUN * (down * wide + (x + j * Tiles.SIDE) / RUN), RUN * wide);
      return new Factors(
          a.apply(0),
          a.apply(1),
          a.apply(2),
          a.apply(3),
          b.apply(0),
          b.apply(1),
          b.apply(2),
          b.apply(3));
    }

    void addTo(WorkItem w, float[] sums) {
      addRow(w, a0, sums, 0);
      addRow(w, a1, sums, TILES);
      addRow(w, a2, sums, 2 * TILES);
      addRow(w, a3, sums, 3 * TILES);
    }

    private void addRow(WorkItem w, Tiles.Left a, float[] sums, int tile) {
      Tiles.multiplyAdd(w, a, b0, sums, tile * Tiles.SUMS);
      Tiles.multiplyAdd(w, a, b1, sums, (tile + 1) * Tiles.SUMS);
      Tiles.multiplyAdd(w, a, b2, sums, (tile + 2) * Tiles.SUMS);
      Tiles.multiplyAdd(w, a, b3, sums, (tile + 3) * Tiles.SUMS);
    }
  }

  private static void store(
      WorkItem w, Layout layout, int top, int start, float[] sums, float[] c) {
    int m = layout.a().lines();
    int n = layout.b().lines();
    boolean isWhole = top + SQUARE <= m && start + SQUARE <= n && n % 2 == 0 && !layout.adds();
    IntUnaryOperator row =
        i -> top + i / Tiles.SUMS / TILES * Tiles.SIDE + Tiles.row(w, i % Tiles.SUMS);
    IntUnaryOperator column =
        i -> start + i / Tiles.SUMS % TILES * Tiles.SIDE + Tiles.column(w, i % Tiles.SUMS);
    if (isWhole) {
      for (int pair = 0; pair < sums.length / 2; pair++) {
        int at =
            (w.groupId(2) * m + row.applyAsInt(2 * pair)) * (n / 2)
                + (column.applyAsInt(2 * pair) >> 1);
        Points.of(c).set(at, Points.of(sums).get(pair));
      }
    } else {
      for (int i = 0; i < sums.length; i++) {
        int at = layout.index(w.groupId(2), row.applyAsInt(i), column.applyAsInt(i));
        if (Spans.holds(at, c.length)) {
          c[at] = layout.adds() ? c[at] + sums[i] : sums[i];
        }
      }
    }
  }
}
