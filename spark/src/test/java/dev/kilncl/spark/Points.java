package dev.kilncl.spark;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Data to cluster, and k-means on one machine. */
final class Points {
  static final int K = 4;

  private Points() {}

  /** Returns clouds that touch, so that some points change sides from round to round. */
  static List<float[]> clouds() {
    Random random = new Random(7);
    List<float[]> points = new ArrayList<>();
    for (int i = 0; i < 6000; i++) {
      float[] point = middle(random.nextInt(K));
      for (int d = 0; d < point.length; d++) {
        point[d] += (float) random.nextGaussian();
      }
      points.add(point);
    }
    return points;
  }

  static float[] middle(int cloud) {
    return new float[] {cloud % 2 * 6 - 3, cloud / 2 * 6 + 100, -cloud};
  }

  static Clusters fit(Device device, List<float[]> points, int k, int blockValues) {
    List<Block> blocks = new ArrayList<>();
    Block.pack(points.iterator(), blockValues).forEachRemaining(blocks::add);
    Survey survey = new Survey(k);
    blocks.forEach(block -> survey.merge(new Survey(k).add(block)));
    try (DeviceContext context = DeviceContext.shared(device)) {
      return Clusters.find(
          survey, centres -> Tally.of(context, blocks.iterator(), centres, survey.scale()));
    }
  }
}
