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

  private final Work work;
  private final int batches;
  private final Layout layout;

  /** The same with the factor of fewer lines first. */
  private final Layout thin;

  private final boolean isSwapped;

  Matmul(Work work, Product product, DeviceArray a, DeviceArray b, DeviceArray c) {
    Product p = Objects.requireNonNull(product, "product");
    this.work = work;
    batches = p.batches;
    int sizeA = size("a", a, p.turnsA ? p.k : p.m, p.turnsA ? p.m : p.k, true);
    int sizeB = size("b", b, p.turnsB ? p.n : p.k, p.turnsB ? p.k : p.n, true);
    size("c", c, p.m, p.n, false);
    work.arguments.disjoint("c", c, "a", a);
    work.arguments.disjoint("c", c, "b", b);
    layout =
        new Layout(
            p.k,
            p.adds,
            new Layout.Factor(p.m, !p.turnsA || p.m == 1, sizeA, p.n),
            new Layout.Factor(p.n, p.turnsB || p.n == 1, sizeB, 1));
    isSwapped = p.n < p.m;
    thin = isSwapped ? layout.swapped() : layout;
  }

  /** Returns how far apart an array's matrices are. */
  private int size(String name, DeviceArray array, int rows, int columns, boolean mayBeShared) {
    long each = (long) rows * columns;
    int length = work.arguments.usable(name, array).length();
    if (batches == 1 || (mayBeShared && length == each)) {
      work.arguments.matrix(name, array, rows, columns);
      return 0;
    }
    Arguments.require(
        length == Math.min(each, 1L << Integer.SIZE) * batches,
        "%s has %d elements, but should be %s%d matrices of %d by %d",
        name,
        length,
        mayBeShared ? "one or " : "",
        batches,
        rows,
        columns);
    return (int) each;
  }

  void run(DeviceFloats a, DeviceFloats b, DeviceFloats c) {
    int few = thin.a().lines();
    if (isStaged(c) && few <= ThinMatmul.MOST && batches <= thin.b().lines()) {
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
    if (isStaged(c) && thin.a().lines() <= ThinMatmul.FEWEST) {
      ThinMatmul.run(work, batches, thin, isSwapped ? b : a, isSwapped ? a : b, c);
    } else if (isStaged(c) && usesTiles() && HalfMatmul.suits(batches, layout)) {
      HalfMatmul.run(work, batches, layout, a, b, c);
    } else {
      run(PlainMatmul.widened(work, a), PlainMatmul.widened(work, b), c);
    }
  }

  private boolean isStaged(DeviceArray c) {
    return work.form != Form.CORES
        && layout.k() >= SHORTEST
        && c.length() > 0
        && thin.b().lines() <= Spans.WIDEST;
  }

  private boolean usesTiles() {
    // A CPU has this form only in tests.
    return work.form == Form.CHAINED
        && (work.device().acceleratesTiles() || !work.device().isGpu())
        && work.device().localMemoryBytes() >= 48 << 10;
  }
}
