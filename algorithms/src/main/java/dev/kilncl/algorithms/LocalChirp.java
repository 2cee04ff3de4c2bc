package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.Grid;

/**
 * All of a {@link Chirp}'s convolution in local memory, for padded lengths that a group holds.
 * Steps of decimation in frequency leave the spectrum with its digits reversed. The same steps
 * backwards take it in that order, and give the inverse transform of its conjugate.
 */
final class LocalChirp {
  /** A work-item has one butterfly of this radix in each step but the innermost. */
  private static final int RADIX = 16;

  private static final int RADIX_BITS = 4;

  private LocalChirp() {}

  static void run(
      Work work, DeviceArray chirp, DeviceArray filter, DeviceArray from, DeviceArray to) {
    int padded = filter.length() / 2;
    int bits = Integer.numberOfTrailingZeros(padded);
    Grid grid = Grid.groups(Spans.count(from.length() / chirp.length(), Fft.room(from) / padded));
    LocalChirpLauncher k = work.launcher(LocalChirpLauncher::on, LocalChirpLauncher::on);
    ByType.floating(
        from,
        to,
        (a, b) -> k.convolve(grid, bits, (DeviceFloats) chirp, (DeviceFloats) filter, a, b),
        (a, b) -> k.convolve(grid, bits, (DeviceDoubles) chirp, (DeviceDoubles) filter, a, b));
  }

  /** Only the first half of a padded transform has points to read or to write. */
  private static <C extends Complex<C>> void convolve(
      WorkItem w, int bits, Points<C> chirp, Points<C> filter, Points<C> in, Points<C> out) {
    Points<C> near = in.local(w, FftPass.BYTES);
    Points<C> x = near.own(RADIX);
    int n = chirp.count();
    int gap = 1 << (bits - RADIX_BITS);
    int own = w.itemIndex() & (gap - 1);
    int first =
        (w.groupId(0) * (near.count() >> bits) + (w.itemIndex() >> (bits - RADIX_BITS))) * n;
    for (int j = 0; j < RADIX / 2; j++) {
      x.set(j, in.get(own + j * gap < n ? first + own + j * gap : -1));
    }
    for (int j = 0; j < RADIX / 2; j++) {
      x.set(j, x.get(j).times(chirp.get(own + j * gap)));
    }
    int inner = (bits - 1) % RADIX_BITS + 1;
    for (int block = bits; block > inner; block -= RADIX_BITS) {
      if (block < bits) {
        load(w, block, near, x);
      }
      Butterflies.transform(RADIX, x);
      Butterflies.twiddle(RADIX, x, part(w, block), 1 << block);
      store(w, block, x, near);
      w.barrier();
    }
    switch (inner) {
      case 1 -> filter(w, 2, bits, near, filter);
      case 2 -> filter(w, 4, bits, near, filter);
      case 3 -> filter(w, 8, bits, near, filter);
      default -> filter(w, RADIX, bits, near, filter);
    }
    int outer = inner;
    do {
      outer += RADIX_BITS;
      w.barrier();
      load(w, outer, near, x);
      Butterflies.twiddle(RADIX, x, part(w, outer), 1 << outer);
      Butterflies.transform(RADIX, x);
      if (outer < bits) {
        store(w, outer, x, near);
      }
    } while (outer < bits);
    C scale = x.get(0).reciprocals(1 << bits, -1 << bits);
    for (int j = 0; j < RADIX / 2; j++) {
      x.set(j, x.get(j).scaled(scale).times(chirp.get(own + j * gap)));
    }
    for (int j = 0; j < RADIX / 2; j++) {
      out.set(own + j * gap < n ? first + own + j * gap : -1, x.get(j));
    }
  }

  /** The innermost step both ways, around the product. Neighbours take neighbouring frequencies. */
  private static <C extends Complex<C>> void filter(
      WorkItem w, int radix, int bits, Points<C> near, Points<C> filter) {
    int each = (1 << bits) / radix;
    Points<C> x = near.own(radix);
    for (int round = 0; round < RADIX / radix; round++) {
      int butterfly = round * w.itemCount() + w.itemIndex();
      int frequency = butterfly & (each - 1);
      // No group holds a transform of three outer steps.
      int reversed = each > RADIX ? frequency % RADIX * RADIX + frequency / RADIX : frequency;
      int at = (butterfly - frequency + reversed) * radix;
      for (int j = 0; j < radix; j++) {
        x.set(j, near.get(FftPass.spread(at + j, near)));
      }
      Butterflies.transform(radix, x);
      for (int j = 0; j < radix; j++) {
        x.set(j, x.get(j).times(filter.get(frequency + j * each)).conjugate());
      }
      Butterflies.transform(radix, x);
      for (int j = 0; j < radix; j++) {
        near.set(FftPass.spread(at + j, near), x.get(j));
      }
    }
  }

  /** Which butterfly a work-item has within its block, whose length has so many bits. */
  private static int part(WorkItem w, int block) {
    return w.itemIndex() & ~(-1 << (block - RADIX_BITS));
  }

  private static int place(WorkItem w, int block, int j, Points<?> near) {
    int part = part(w, block);
    return FftPass.spread(
        (w.itemIndex() - part) * RADIX + part + (j << (block - RADIX_BITS)), near);
  }

  private static <C extends Complex<C>> void load(
      WorkItem w, int block, Points<C> near, Points<C> x) {
    for (int j = 0; j < RADIX; j++) {
      x.set(j, near.get(place(w, block, j, near)));
    }
  }

  private static <C extends Complex<C>> void store(
      WorkItem w, int block, Points<C> x, Points<C> near) {
    for (int j = 0; j < RADIX; j++) {
      near.set(place(w, block, j, near), x.get(j));
    }
  }

  @Kernel(group = FftPass.BYTES / (2 * Float.BYTES) / RADIX)
  static void convolve(
      WorkItem w, int bits, float[] chirp, float[] filter, float[] in, float[] out) {
    convolve(w, bits, Points.of(chirp), Points.of(filter), Points.of(in), Points.of(out));
  }

  @Kernel(group = FftPass.BYTES / (2 * Double.BYTES) / RADIX)
  static void convolve(
      WorkItem w, int bits, double[] chirp, double[] filter, double[] in, double[] out) {
    convolve(w, bits, Points.of(chirp), Points.of(filter), Points.of(in), Points.of(out));
  }
}
