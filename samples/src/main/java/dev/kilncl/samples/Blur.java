package dev.kilncl.samples;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** Blurs a picture: a kernel that reads each pixel's neighbours. */
final class Blur {
  private static final int RADIUS = 5;

  private Blur() {}

  @Kernel
  static void blur(@Index int y, @Index int x, int width, int height, int[] in, int[] out) {
    int weights = 0;
    int alpha = 0;
    int red = 0;
    int green = 0;
    int blue = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
      for (int dx = -RADIUS; dx <= RADIUS; dx++) {
        int pixel = in[clamp(y + dy, height) * width + clamp(x + dx, width)];
        int weight = (RADIUS + 1 - Math.abs(dy)) * (RADIUS + 1 - Math.abs(dx));
        // Weighting by opacity keeps the hidden colour of transparent pixels from showing.
        int cover = weight * (pixel >>> 24);
        weights += weight;
        alpha += cover;
        red += cover * (pixel >> 16 & 0xFF);
        green += cover * (pixel >> 8 & 0xFF);
        blue += cover * (pixel & 0xFF);
      }
    }
    int colour = alpha == 0 ? 0 : (red / alpha) << 16 | (green / alpha) << 8 | (blue / alpha);
    out[y * width + x] = (alpha / weights) << 24 | colour;
  }

  private static int clamp(int position, int size) {
    return Math.max(0, Math.min(position, size - 1));
  }
}
