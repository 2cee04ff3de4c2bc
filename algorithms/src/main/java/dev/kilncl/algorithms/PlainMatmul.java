package dev.kilncl.algorithms;

import dev.kilncl.kernel.Halves;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceShorts;

/** The triple loop, which the compiler arranges for each device and layout. */
final class PlainMatmul {
  private PlainMatmul() {}

  /** The sizes of a {@link Layout}. */
  record Sizes(int m, int n, int k, int a, int b, boolean adds) {}

  static void run(
      Work work, int batches, Layout layout, DeviceArray a, DeviceArray b, DeviceArray c) {
    PlainMatmulLauncher k = work.launcher(PlainMatmulLauncher::on, PlainMatmulLauncher::on);
    Sizes s =
        new Sizes(
            layout.a().lines(),
            layout.b().lines(),
            layout.k(),
            layout.a().size(),
            layout.b().size(),
            layout.adds());
    if (layout.a().isAlong() && !layout.b().isAlong()) {
      ByType.floating(
          a,
          b,
          (x, y) -> k.straight(batches, s.m, s.n, s, x, y, (DeviceFloats) c),
          (x, y) -> k.straight(batches, s.m, s.n, s, x, y, (DeviceDoubles) c));
    } else if (layout.a().isAlong()) {
      ByType.floating(
          a,
          b,
          (x, y) -> k.turningB(batches, s.m, s.n, s, x, y, (DeviceFloats) c),
          (x, y) -> k.turningB(batches, s.m, s.n, s, x, y, (DeviceDoubles) c));
    } else if (!layout.b().isAlong()) {
      ByType.floating(
          a,
          b,
          (x, y) -> k.turningA(batches, s.m, s.n, s, x, y, (DeviceFloats) c),
          (x, y) -> k.turningA(batches, s.m, s.n, s, x, y, (DeviceDoubles) c));
    } else {
      ByType.floating(
          a,
          b,
          (x, y) -> k.turningBoth(batches, s.m, s.n, s, x, y, (DeviceFloats) c),
          (x, y) -> k.turningBoth(batches, s.m, s.n, s, x, y, (DeviceDoubles) c));
    }
  }

  static DeviceFloats widened(Work work, DeviceShorts halves) {
    DeviceFloats floats = work.array(DeviceFloats.class, halves.length());
    work.launcher(PlainMatmulLauncher::on, PlainMatmulLauncher::on)
        .widen(halves.length(), halves, floats);
    return floats;
  }

  @Kernel
  static void widen(@Index int i, short[] halves, float[] floats) {
    floats[i] = Halves.toFloat(halves[i]);
  }

  /** One element of the product, and how its factors lie. */
  private record Sum(int batch, int row, int column, Sizes s) {
    int left(int inner, boolean isTurned) {
      return batch * s.a + (isTurned ? inner * s.m + row : row * s.k + inner);
    }

    int right(int inner, boolean isTurned) {
      return batch * s.b + (isTurned ? column * s.k + inner : inner * s.n + column);
    }

    int place() {
      return (batch * s.m + row) * s.n + column;
    }

    void add(boolean turnsA, boolean turnsB, float[] a, float[] b, float[] c) {
      float sum = s.adds ? c[place()] : 0;
      for (int inner = 0; inner < s.k; inner++) {
        sum = Math.fma(a[left(inner, turnsA)], b[right(inner, turnsB)], sum);
      }
      c[place()] = sum;
    }

    void add(boolean turnsA, boolean turnsB, double[] a, double[] b, double[] c) {
      double sum = s.adds ? c[place()] : 0;
      for (int inner = 0; inner < s.k; inner++) {
        sum = Math.fma(a[left(inner, turnsA)], b[right(inner, turnsB)], sum);
      }
      c[place()] = sum;
    }
  }

  @Kernel
  static void straight(
      @Index int batch, @Index int i, @Index int j, Sizes s, float[] a, float[] b, float[] c) {
    new Sum(batch, i, j, s).add(false, false, a, b, c);
  }

  @Kernel
  static void straight(
      @Index int batch, @Index int i, @Index int j, Sizes s, double[] a, double[] b, double[] c) {
    new Sum(batch, i, j, s).add(false, false, a, b, c);
  }

  @Kernel
  static void turningA(
      @Index int batch, @Index int i, @Index int j, Sizes s, float[] a, float[] b, float[] c) {
    new Sum(batch, i, j, s).add(true, false, a, b, c);
  }

  @Kernel
  static void turningA(
      @Index int batch, @Index int i, @Index int j, Sizes s, double[] a, double[] b, double[] c) {
    new Sum(batch, i, j, s).add(true, false, a, b, c);
  }

  @Kernel
  static void turningB(
      @Index int batch, @Index int i, @Index int j, Sizes s, float[] a, float[] b, float[] c) {
    new Sum(batch, i, j, s).add(false, true, a, b, c);
  }

  @Kernel
  static void turningB(
      @Index int batch, @Index int i, @Index int j, Sizes s, double[] a, double[] b, double[] c) {
    new Sum(batch, i, j, s).add(false, true, a, b, c);
  }

  @Kernel
  static void turningBoth(
      @Index int batch, @Index int i, @Index int j, Sizes s, float[] a, float[] b, float[] c) {
    new Sum(batch, i, j, s).add(true, true, a, b, c);
  }

  @Kernel
  static void turningBoth(
      @Index int batch, @Index int i, @Index int j, Sizes s, double[] a, double[] b, double[] c) {
    new Sum(batch, i, j, s).add(true, true, a, b, c);
  }
}
