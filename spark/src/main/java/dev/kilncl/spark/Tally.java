package dev.kilncl.spark;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceLongs;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;

/** For each centre, the scaled sum and the number of the points that are nearest to it. */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1;

  private final long[] sums;
  private final long[] counts;

  private Tally(long[] sums, long[] counts) {
    this.sums = sums;
    this.counts = counts;
  }

  static Tally of(DeviceContext context, Iterator<Block> blocks, Block centres, double scale) {
    NearestLauncher nearest = NearestLauncher.on(context);
    try (DeviceFloats onDevice = context.upload(centres.values());
        DeviceLongs sums = context.longs(onDevice.length());
        DeviceLongs counts = context.longs(centres.size())) {
      while (blocks.hasNext()) {
        Block block = blocks.next();
        try (DeviceFloats points = context.upload(block.values())) {
          nearest.tally(block.size(), block.dimensions(), points, onDevice, scale, sums, counts);
        }
      }
      return new Tally(sums.download(), counts.download());
    }
  }

  long count(int centre) {
    return counts[centre];
  }

  Tally plus(Tally other) {
    return new Tally(add(sums, other.sums), add(counts, other.counts));
  }

  /** Moves each centre to the mean of its points. One without points stays. */
  Block means(Block centres, double scale) {
    float[] means = centres.values().clone();
    for (int i = 0; i < means.length; i++) {
      long count = counts[i / centres.dimensions()];
      if (count > 0) {
        means[i] = (float) (sums[i] / scale / count);
      }
    }
    return new Block(centres.dimensions(), means);
  }

  private static long[] add(long[] a, long[] b) {
    long[] sum = new long[a.length];
    Arrays.setAll(sum, i -> a[i] + b[i]);
    return sum;
  }
}
