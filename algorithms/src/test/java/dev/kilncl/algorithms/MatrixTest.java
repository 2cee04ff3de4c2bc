package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Halves;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import dev.kilncl.runtime.DeviceShorts;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;

/** Products and transposes. */
@Tag(Rig.EVERY_DRIVER)
class MatrixTest {
  private record Shape(int m, int n, int k) {
    double[] product(double[] a, double[] b, boolean inFloats) {
      double[] c = new double[m * n];
      for (int i = 0; i < c.length; i++) {
        for (int inner = 0; inner < k; inner++) {
          double left = a[i / n * k + inner];
          double right = b[inner * n + i % n];
          c[i] =
              inFloats
                  ? Math.fma((float) left, (float) right, (float) c[i])
                  : Math.fma(left, right, c[i]);
        }
      }
      return c;
    }
  }

  private static List<Shape> shapes(Rig rig) {
    return rig.isSimulated()
        ? List.of(new Shape(5, 6, 19), new Shape(128, 128, 8))
        : List.of(
            new Shape(0, 3, 2),
            new Shape(3, 0, 2),
            new Shape(128, 128, 0),
            new Shape(1, 1, 1),
            new Shape(131, 261, 37),
            new Shape(3, 132, 72),
            new Shape(128, 256, 96));
  }

  @OnEachRig
  void productsHaveTheBitsOfALoop(Rig rig) {
    DeviceContext context = rig.context();
    for (Shape s : shapes(rig)) {
      double[] a = new Random(1).doubles(s.m * s.k, -1, 1).toArray();
      double[] b = new Random(2).doubles(s.k * s.n, -1, 1).toArray();
      try (DeviceFloats left = context.upload(Data.floats(a));
          DeviceFloats right = context.upload(Data.floats(b));
          DeviceFloats c = context.floats(s.m * s.n)) {
        c.fill(Float.NaN);
        rig.algorithms().matmul(s.m, s.n, s.k, left, right, c);
        Data.assertSame(c.download(), Data.floats(s.product(a, b, true)));
      }
      try (DeviceDoubles left = context.upload(a);
          DeviceDoubles right = context.upload(b);
          DeviceDoubles c = context.doubles(s.m * s.n)) {
        c.fill(Double.NaN);
        Refusals.onDoubles(
            rig,
            () -> {
              rig.algorithms().matmul(s.m, s.n, s.k, left, right, c);
              Data.assertSame(c.download(), s.product(a, b, false));
            });
      }
    }
  }

  /** The chained rig takes the kernel for tensor cores on any device that can hold it. */
  @OnEachRig
  void halvesMultiplyIntoFloats(Rig rig) {
    DeviceContext context = rig.context();
    for (Shape s : shapes(rig)) {
      double[] a = Data.whole(s.m * s.k);
      double[] b = Data.whole(s.k * s.n);
      try (DeviceShorts left = context.upload(halves(a));
          DeviceShorts right = context.upload(halves(b));
          DeviceFloats c = context.floats(s.m * s.n)) {
        c.fill(Float.NaN);
        if (rig == Rig.CHAINED && context.device().localMemoryBytes() >= 48 << 10) {
          new Matmul(context, rig.form).inTiles(s.m, s.n, s.k, left, right, c);
        } else {
          rig.algorithms().matmul(s.m, s.n, s.k, left, right, c);
        }
        Data.assertSame(c.download(), Data.floats(s.product(a, b, true)));
      }
    }
  }

  @OnEachRig
  void transposesSwapRowsAndColumns(Rig rig) {
    DeviceContext context = rig.context();
    for (int[] shape : new int[][] {{0, 4}, {1, 1}, {1, 70}, {65, 33}, {32, 64}}) {
      int rows = shape[0];
      int columns = shape[1];
      int n = rows * columns;
      int[] expected = IntStream.range(0, n).map(i -> i % rows * columns + i / rows).toArray();
      double[] values = IntStream.range(0, n).asDoubleStream().toArray();
      try (DeviceInts ints = context.ints(n);
          DeviceLongs longs = context.longs(n);
          DeviceFloats floats = context.floats(n);
          DeviceDoubles doubles = context.doubles(n)) {
        rig.algorithms()
            .transpose(rows, columns, context.upload(IntStream.range(0, n).toArray()), ints);
        rig.algorithms()
            .transpose(rows, columns, context.upload(LongStream.range(0, n).toArray()), longs);
        rig.algorithms().transpose(rows, columns, context.upload(Data.floats(values)), floats);
        Data.assertSame(ints.download(), expected);
        Data.assertSame(longs.download(), IntStream.of(expected).asLongStream().toArray());
        double[] swapped = IntStream.of(expected).asDoubleStream().toArray();
        Data.assertSame(Data.doubles(floats.download()), swapped);
        Refusals.onDoubles(
            rig,
            () -> {
              rig.algorithms().transpose(rows, columns, context.upload(values), doubles);
              Data.assertSame(doubles.download(), swapped);
            });
      }
    }
  }

  @OnEachRig
  void aMatrixWithoutRowsMayBeOfAnyWidth(Rig rig) {
    try (DeviceFloats none = rig.context().floats(0)) {
      rig.algorithms().matmul(0, Integer.MAX_VALUE, 0, none, none, none);
      rig.algorithms().transpose(0, Integer.MAX_VALUE, none, none);
      assertThat(none.download()).isEmpty();
    }
  }

  private static short[] halves(double[] values) {
    short[] halves = new short[values.length];
    IntStream.range(0, halves.length).forEach(i -> halves[i] = Halves.fromFloat((float) values[i]));
    return halves;
  }
}
