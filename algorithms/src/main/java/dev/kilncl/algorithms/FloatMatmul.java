package dev.kilncl.algorithms;

import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;

/**
 * Multiplies floats. A group makes a square of the product, and each of its work-items four squares
 * of 4 by 4 in registers. While it multiplies one slice of the factors in local memory, it fetches
 * the next.
 */
final class FloatMatmul {
  static final int SIDE = 128;
  static final int DEPTH = 8;

  /** A slice of the left factor is stored by column, and padded against conflicts between banks. */
  private static final int PITCH = SIDE + 4;

  private FloatMatmul() {}

  /** Four neighbours in a row of a matrix. */
  private interface Source {
    Float4 get(int row, int column);
  }

  private interface Target {
    void set(int row, int column, Float4 values);
  }

  /** For matrices made of whole squares and slices. The compiler sees that every row is aligned. */
  @Kernel(group = Spans.GROUP)
  static void whole(WorkItem w, int slices, float[] a, float[] b, float[] c) {
    int n = w.groupCount(0) * SIDE;
    int k = slices * DEPTH;
    multiply(
        w,
        slices,
        (row, column) -> Float4.load(a, row * k + column),
        (row, column) -> Float4.load(b, row * n + column),
        (row, column, values) -> values.store(c, row * n + column));
  }

  @Kernel(group = Spans.GROUP)
  static void ragged(WorkItem w, int m, int n, int k, float[] a, float[] b, float[] c) {
    // Adding -0 changes no sum, so the left factor is padded with that.
    multiply(
        w,
        Math.max(1, Spans.count(k, DEPTH)),
        (row, column) -> load(a, m, k, row, column, -0f),
        (row, column) -> load(b, k, n, row, column, 0f),
        (row, column, values) -> store(c, m, n, row, column, values));
  }

  private static void multiply(WorkItem w, int slices, Source a, Source b, Target c) {
    float[] left = w.localFloats(2 * DEPTH * PITCH);
    float[] right = w.localFloats(2 * DEPTH * SIDE);
    int top = w.groupId(1) * SIDE;
    int start = w.groupId(0) * SIDE;
    int item = w.itemIndex();
    // A sub-group covers 32 rows and 64 columns.
    int y = item / 64 * 32 + item / 8 % 4 * 4;
    int x = item / 32 % 2 * 64 + item % 8 * 4;
    float[] sums = new float[8 * 8];
    float[] factors = new float[8];

    Float4 nextLeft = a.get(top + item / 2, item % 2 * 4);
    Float4 nextRight = b.get(item / 32, start + item % 32 * 4);
    for (int slice = 0; slice < slices; slice++) {
      int side = (slice & 1) * DEPTH;
      int at = (side + item % 2 * 4) * PITCH + item / 2;
      left[at] = nextLeft.x();
      left[at + PITCH] = nextLeft.y();
      left[at + 2 * PITCH] = nextLeft.z();
      left[at + 3 * PITCH] = nextLeft.w();
      nextRight.store(right, side * SIDE + item * 4);
      w.barrier();

      int next = Math.min(slice + 1, slices - 1) * DEPTH;
      nextLeft = a.get(top + item / 2, next + item % 2 * 4);
      nextRight = b.get(next + item / 32, start + item % 32 * 4);
      for (int inner = 0; inner < DEPTH; inner++) {
        Float4.load(left, (side + inner) * PITCH + y).store(factors, 0);
        Float4.load(left, (side + inner) * PITCH + y + 16).store(factors, 4);
        Float4 near = Float4.load(right, (side + inner) * SIDE + x);
        Float4 far = Float4.load(right, (side + inner) * SIDE + x + 32);
        for (int i = 0; i < 8; i++) {
          Float4.all(factors[i]).fma(near, Float4.load(sums, 8 * i)).store(sums, 8 * i);
          Float4.all(factors[i]).fma(far, Float4.load(sums, 8 * i + 4)).store(sums, 8 * i + 4);
        }
      }
    }

    for (int i = 0; i < 8; i++) {
      int row = top + y + i / 4 * 16 + i % 4;
      c.set(row, start + x, Float4.load(sums, 8 * i));
      c.set(row, start + x + 32, Float4.load(sums, 8 * i + 4));
    }
  }

  private static Float4 load(
      float[] matrix, int rows, int columns, int row, int column, float padding) {
    if (row < rows && column < columns - 3) {
      return Float4.load(matrix, row * columns + column);
    }
    float[] each = new float[4];
    for (int i = 0; i < each.length; i++) {
      int at = column + i;
      each[i] = row < rows && at < columns ? matrix[row * columns + at] : padding;
    }
    return Float4.load(each, 0);
  }

  private static void store(
      float[] matrix, int rows, int columns, int row, int column, Float4 values) {
    float[] each = {values.x(), values.y(), values.z(), values.w()};
    for (int i = 0; i < each.length; i++) {
      int at = column + i;
      if (row < rows && at < columns) {
        matrix[row * columns + at] = each[i];
      }
    }
  }
}
