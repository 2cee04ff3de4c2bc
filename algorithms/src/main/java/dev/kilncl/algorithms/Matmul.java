package dev.kilncl.algorithms;

import dev.kilncl.kernel.Tiles;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceShorts;
import java.util.Objects;

/** Picks the kernel for a product of matrices. */
final class Matmul {
  /** With a shorter sum, the slices of the kernels that stage them would be mostly padding. */
  private static final int SHORTEST = 32;

  /** Of 256 by 16 sums. With more, a grid of those kernels could have more than an int counts. */
  private static final int MOST_TILES = 1 << 21;

  private final Work work;
  private final int batches;
  private final Layout layout;

  /** The same with the factor of fewer lines first. */
  private final Layout thin;

  private final boolean isSwapped;

  Matmul(Work work, Product product, DeviceArray a, DeviceArray b, DeviceArray c) {
    Product p = Objects.requireNonNull(product, "product");
    this.work = work;
    int sizeA = size(p, "a", a, p.turnsA ? p.k : p.m, p.turnsA ? p.m : p.k, true);
    int sizeB = size(p, "b", b, p.turnsB ? p.n : p.k, p.turnsB ? p.k : p.n, true);
    size(p, "c", c, p.m, p.n, false);
    work.arguments.disjoint("c", c, "a", a);
    work.arguments.disjoint("c", c, "b", b);
    // Against one right factor, the left ones are the rows of one matrix.
    boolean stacks = sizeA != 0 && sizeB == 0 && (!p.turnsA || p.m == 1) && p.k > 0;
    batches = stacks ? 1 : p.batches;
    int m = stacks ? p.m * p.batches : p.m;
    layout =
        new Layout(
            p.k,
            p.adds,
            new Layout.Factor(m, !p.turnsA || p.m == 1, stacks ? 0 : sizeA, p.n),
            new Layout.Factor(p.n, p.turnsB || p.n == 1, sizeB, 1));
    isSwapped = p.n < m;
    thin = isSwapped ? layout.swapped() : layout;
  }

  /** Returns how far apart an array's matrices are. */
  private int size(
      Product p, String name, DeviceArray array, int rows, int columns, boolean mayBeShared) {
    int count = p.batches;
    long each = (long) rows * columns;
    int length = work.arguments.usable(name, array).length();
    if (count == 1 || (mayBeShared && length == each)) {
      work.arguments.matrix(name, array, rows, columns);
      return 0;
    }
    Arguments.require(
        length == Math.min(each, 1L << Integer.SIZE) * count,
        "%s has %d elements, but should be %s%d matrices of %d by %d",
        name,
        length,
        mayBeShared ? "one or " : "",
        count,
        rows,
        columns);
    return (int) each;
  }

  void run(DeviceFloats a, DeviceFloats b, DeviceFloats c) {
    if (isThin(c, ThinMatmul.MOST)) {
      ThinMatmul.run(work, batches, thin, isSwapped ? b : a, isSwapped ? a : b, c);
    } else if (isStaged(c) && batches == 1 && FloatMatmul.suits(layout)) {
      FloatMatmul.run(work, layout, a, b, c);
    } else {
      PlainMatmul.run(work, batches, layout, a, b, c);
    }
  }

  void run(DeviceDoubles a, DeviceDoubles b, DeviceDoubles c) {
    if (isStaged(c) && usesTiles() && thin.b().lines() >= Tiles.SIDE) {
      DoubleMatmul.run(work, batches, thin, isSwapped ? b : a, isSwapped ? a : b, c);
    } else {
      PlainMatmul.run(work, batches, layout, a, b, c);
    }
  }

  void run(DeviceShorts a, DeviceShorts b, DeviceFloats c) {
    if (isThin(c, ThinMatmul.FEWEST)) {
      ThinMatmul.run(work, batches, thin, isSwapped ? b : a, isSwapped ? a : b, c);
    } else if (isStaged(c) && usesTiles() && HalfMatmul.suits(batches, layout)) {
      HalfMatmul.run(work, batches, layout, a, b, c);
    } else {
      run(PlainMatmul.widened(work, a), PlainMatmul.widened(work, b), c);
    }
  }

  /** Many small matrices have enough sums for the plain loop. */
  private boolean isThin(DeviceArray c, int most) {
    return isStaged(c) && thin.a().lines() <= most && batches <= thin.b().lines();
  }

  private boolean isStaged(DeviceArray c) {
    return work.form != Form.CORES
        && layout.k() >= SHORTEST
        && c.length() > 0
        && (long) batches * thin.tiles(Tiles.SIDE * Tiles.SIDE, Tiles.SIDE) <= MOST_TILES;
  }

  private boolean usesTiles() {
    // A CPU has this form only in tests.
    return work.form == Form.CHAINED
        && (work.device().acceleratesTiles() || !work.device().isGpu())
        && work.hasLargeGroups();
  }
}
