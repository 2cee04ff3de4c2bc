package dev.kilncl.samples;

import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;

/** Develops a photograph in five stages. They run as one kernel, with no arrays between them. */
public final class Darkroom {
  private Darkroom() {}

  /** {@code gain} multiplies the light of each colour. */
  @Kernel
  public static void develop(int[] pixels, int width, Float4 gain, int[] developed) {
    int height = pixels.length / width;
    Float4[] light = new Float4[pixels.length];
    Arrays.parallelSetAll(light, i -> ImagePipeline.decode(pixels[i]));
    Arrays.parallelSetAll(light, i -> light[i].times(gain));
    Arrays.parallelSetAll(light, i -> vignette(light[i], i / width, i % width, width, height));
    Arrays.parallelSetAll(light, i -> compress(light[i]));
    Arrays.parallelSetAll(developed, i -> ImagePipeline.encode(light[i]));
  }

  /** Darkens the corners. */
  public static Float4 vignette(Float4 light, int y, int x, int width, int height) {
    float across = (float) x / width - 0.5f;
    float down = (float) y / height - 0.5f;
    return dimmed(light, 1 - across * across - down * down);
  }

  /** Keeps the highlights from burning out. */
  public static Float4 compress(Float4 light) {
    return dimmed(light, 1 / (1 + 0.5f * Math.max(light.x(), Math.max(light.y(), light.z()))));
  }

  private static Float4 dimmed(Float4 light, float share) {
    return light.times(new Float4(share, share, share, 1));
  }
}
