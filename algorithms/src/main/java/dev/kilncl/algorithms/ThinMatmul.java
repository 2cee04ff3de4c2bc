package dev.kilncl.algorithms;

import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.Halves;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceShorts;
import dev.kilncl.runtime.Grid;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * Multiplies floats where the first factor has few lines. There are then few sums, and each must
 * add in order, so a group has narrow and deep slices. A work-item has some rows of two columns.
 */
final class ThinMatmul {
  /** A group has up to so many rows, in steps of the fewest. */
  static final int FEWEST = 8;

  static final int MOST = 64;

  private static final int WIDTH = 32;
  private static final int GROUP = FEWEST * WIDTH / 2;

  private ThinMatmul() {}

  static void run(
      Work work, int batches, Layout layout, DeviceFloats a, DeviceFloats b, DeviceFloats c) {
    ThinMatmulLauncher k = work.launcher(ThinMatmulLauncher::on, ThinMatmulLauncher::on);
    int few = layout.a().lines();
    if (few <= FEWEST) {
      k.low(grid(batches, layout, FEWEST), layout, a, b, c);
    } else if (few <= 2 * FEWEST || Boolean.getBoolean("T2")) {
      k.middle(grid(batches, layout, 2 * FEWEST), layout, a, b, c);
    } else {
      k.high(grid(batches, layout, 4 * FEWEST), layout, a, b, c);
    }
  }

  static void run(
      Work work, int batches, Layout layout, DeviceShorts a, DeviceShorts b, DeviceFloats c) {
    work.launcher(ThinMatmulLauncher::on, ThinMatmulLauncher::on)
        .low(grid(batches, layout, FEWEST), layout, a, b, c);
  }

  private static Grid grid(int batches, Layout layout, int height) {
    return Grid.groups(batches * layout.tiles(height, WIDTH));
  }

  @Kernel(group = GROUP)
  static void low(WorkItem w, Layout layout, float[] a, float[] b, float[] c) {
    multiply(w, layout, 1, 128, floats(a, -0f), floats(b, 0), c);
  }

  @Kernel(group = GROUP)
  static void low(WorkItem w, Layout layout, short[] a, short[] b, float[] c) {
    multiply(w, layout, 1, 128, halves(a), halves(b), c);
  }

  @Kernel(group = GROUP)
  static void middle(WorkItem w, Layout layout, float[] a, float[] b, float[] c) {
    multiply(w, layout, 2, 128, floats(a, -0f), floats(b, 0), c);
  }

  @Kernel(group = GROUP)
  static void high(WorkItem w, Layout layout, float[] a, float[] b, float[] c) {
    multiply(w, layout, 4, 64, floats(a, -0f), floats(b, 0), c);
  }

  private static IntToLongFunction floats(float[] array, float padding) {
    return i -> Column.of(array).getOr(i, Float.floatToRawIntBits(padding));
  }

  private static IntToLongFunction halves(short[] array) {
    return i ->
        Float.floatToRawIntBits(Halves.toFloat(Spans.holds(i, array.length) ? array[i] : 0));
  }

  private static void multiply(
      WorkItem w,
      Layout layout,
      int rows,
      int depth,
      IntToLongFunction a,
      IntToLongFunction b,
      float[] c) {
    int height = rows * FEWEST;
    int pitch = depth + Panel.PADDING;
    float[] left = w.localFloats(height * pitch);
    float[] right = w.localFloats(WIDTH * pitch);
    long[] fromA = new long[height * depth / GROUP];
    long[] fromB = new long[WIDTH * depth / GROUP];
    Layout.Corner corner = layout.corner(w.groupId(0), height, WIDTH);
    int k = layout.k();
    int startA = layout.a().index(corner.batch(), corner.row(), 0, k);
    int startB = layout.b().index(corner.batch(), corner.column(), 0, k);
    int y = w.itemIndex() % FEWEST;
    int x = w.itemIndex() / FEWEST;
    IntUnaryOperator place =
        i ->
            layout.index(
                corner.batch(),
                corner.row() + y + i / 2 * FEWEST,
                corner.column() + x + i % 2 * (WIDTH / 2));
    float[] sums = new float[2 * rows];
    for (int i = 0; i < sums.length; i++) {
      sums[i] =
          Float.intBitsToFloat(
              (int) Column.of(c).getOr(layout.adds() ? place.applyAsInt(i) : -1, 0));
    }
    Panel.fetch(w, layout.a(), k, startA, 0, height, depth, a, fromA);
    Panel.fetch(w, layout.b(), k, startB, 0, WIDTH, depth, b, fromB);
    for (int slice = 1; slice <= Spans.count(k, depth); slice++) {
      w.barrier();
      Panel.stage(w, layout.a(), height, depth, fromA, Column.of(left));
      Panel.stage(w, layout.b(), WIDTH, depth, fromB, Column.of(right));
      w.barrier();
      Panel.fetch(w, layout.a(), k, startA, slice * depth, height, depth, a, fromA);
      Panel.fetch(w, layout.b(), k, startB, slice * depth, WIDTH, depth, b, fromB);
      for (int step = 0; step < depth / 4; step++) {
        for (int i = 0; i < sums.length; i++) {
          Float4 row = Float4.load(left, (y + i / 2 * FEWEST) * pitch + 4 * step);
          Float4 column = Float4.load(right, (x + i % 2 * (WIDTH / 2)) * pitch + 4 * step);
          sums[i] = Math.fma(row.y(), column.y(), Math.fma(row.x(), column.x(), sums[i]));
          sums[i] = Math.fma(row.w(), column.w(), Math.fma(row.z(), column.z(), sums[i]));
        }
      }
    }
    for (int i = 0; i < sums.length; i++) {
      Column.of(c).put(place.applyAsInt(i), Float.floatToRawIntBits(sums[i]));
    }
  }
}
