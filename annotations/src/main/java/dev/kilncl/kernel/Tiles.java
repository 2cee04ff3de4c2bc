package dev.kilncl.kernel;

import java.util.List;

/**
 * Multiplies matrices of 16 by 16 {@linkplain Halves half floats} into float sums, or doubles, on
 * the tensor cores where a device has them. A sub-group holds each tile together, so the loads and
 * the multiply are {@linkplain Team collective}, and the group's size is a multiple of {@link
 * SubGroup#SIZE}.
 *
 * <pre>{@code
 * float[] sums = new float[Tiles.SUMS];
 * Tiles.multiplyAdd(w, Tiles.loadLeft(w, a, 0, 16), Tiles.loadRight(w, b, 0, 16), sums, 0);
 * for (int e = 0; e < Tiles.SUMS; e++) {
 *   c[Tiles.row(w, e) * 16 + Tiles.column(w, e)] = sums[e];
 * }
 * }</pre>
 *
 * <p>Products of halves are exact. Their order in a sum, and its rounding, depend on the device.
 */
public final class Tiles {
  /** How many rows and columns a tile has. */
  public static final int SIDE = 16;

  /** How many of a tile's sums each work-item holds. */
  public static final int SUMS = 8;

  /** A work-item's part of a left factor. */
  public static final class Left {
    private final Int4 halves;

    private Left(Int4 halves) {
      this.halves = halves;
    }
  }

  /** A work-item's part of a right factor. */
  public static final class Right {
    private final Int4 halves;

    private Right(Int4 halves) {
      this.halves = halves;
    }
  }

  private record Factors(Int4 left, Int4 right) {}

  private Tiles() {}

  /**
   * Loads a row-major tile whose first element is at {@code offset}, and whose rows are {@code
   * stride} apart. It is fastest from a local array, with both multiples of 8.
   */
  public static Left loadLeft(WorkItem w, short[] array, int offset, int stride) {
    return loadLeft(w, array, start(w, offset, stride));
  }

  /**
   * Loads a tile whose rows may be anywhere, in two halves of 8. The work-item {@code i} of a
   * sub-group says where the half {@code i / 16} of the row {@code i % 16} starts.
   */
  public static Left loadLeft(WorkItem w, short[] array, int start) {
    return new Left(load(w.subGroup(), array, start, false));
  }

  /**
   * As {@link #loadLeft(WorkItem, short[], int, int)}, for the right factor. It is row-major too.
   */
  public static Right loadRight(WorkItem w, short[] array, int offset, int stride) {
    return loadRight(w, array, start(w, offset, stride));
  }

  /** As {@link #loadLeft(WorkItem, short[], int)}, for the right factor. */
  public static Right loadRight(WorkItem w, short[] array, int start) {
    return new Right(load(w.subGroup(), array, start, true));
  }

  /** Adds this work-item's {@link #SUMS} elements of the product to those from {@code at} on. */
  public static void multiplyAdd(WorkItem w, Left left, Right right, float[] sums, int at) {
    List<Factors> parts = w.subGroup().gather(new Factors(left.halves, right.halves));
    for (int e = 0; e < SUMS; e++) {
      int row = row(w, e);
      int column = column(w, e);
      float sum = sums[at + e];
      for (int k = 0; k < SIDE; k++) {
        short a =
            half(parts.get(row % 8 * 4 + k % 8 / 2).left(), 2 * (row / 8 + k / 8 * 2) + k % 2);
        short b =
            half(
                parts.get(column % 8 * 4 + k % 8 / 2).right(),
                2 * (k / 8 + column / 8 * 2) + k % 2);
        sum += Halves.toFloat(a) * Halves.toFloat(b);
      }
      sums[at + e] = sum;
    }
  }

  /**
   * Adds the product of 16 by 4 doubles and 4 by 16, with the bits of a loop of {@link Math#fma} on
   * every device. The work-item {@code i} of a sub-group brings the elements at the inner index
   * {@code i % 4}: from the rows {@code i / 4} and {@code i / 4 + 8} of the left factor, and from
   * those columns of the right one.
   */
  public static void multiplyAdd(WorkItem w, Double2 left, Double2 right, double[] sums, int at) {
    List<List<Double2>> parts = w.subGroup().gather(List.of(left, right));
    for (int e = 0; e < SUMS; e++) {
      int row = row(w, e);
      int column = column(w, e);
      for (int k = 0; k < 4; k++) {
        Double2 a = parts.get(row % 8 * 4 + k).get(0);
        Double2 b = parts.get(column % 8 * 4 + k).get(1);
        sums[at + e] = Math.fma(row < 8 ? a.x() : a.y(), column < 8 ? b.x() : b.y(), sums[at + e]);
      }
    }
  }

  /** Returns the row, in the tile, of one of this work-item's sums. */
  public static int row(WorkItem w, int sum) {
    return (w.subGroup().itemIndex() >> 2) + ((sum & 2) << 2);
  }

  /** Returns the column, in the tile, of one of this work-item's sums. Pairs are neighbours. */
  public static int column(WorkItem w, int sum) {
    return ((w.subGroup().itemIndex() & 3) << 1) + (sum & 1) + ((sum & 4) << 1);
  }

  private static int start(WorkItem w, int offset, int stride) {
    int item = w.subGroup().itemIndex();
    return offset + (item & 15) * stride + (item >> 4) * 8;
  }

  /**
   * Each item reads half a row, and then takes two elements of each quarter, as tensor cores do.
   */
  private static Int4 load(SubGroup team, short[] array, int start, boolean byColumn) {
    int item = team.itemIndex();
    List<Int4> rows = team.gather(Int4.loadPacked(array, start));
    short[] taken = new short[8];
    for (int i = 0; i < taken.length; i++) {
      int across = item / 4;
      int along = item % 4 * 2 + i % 2;
      taken[i] = half(rows.get(i / 2 * 8 + (byColumn ? along : across)), byColumn ? across : along);
    }
    return Int4.loadPacked(taken, 0);
  }

  private static short half(Int4 halves, int number) {
    int pair =
        switch (number / 2) {
          case 0 -> halves.x();
          case 1 -> halves.y();
          case 2 -> halves.z();
          default -> halves.w();
        };
    return (short) (pair >> (number % 2 * 16));
  }
}
