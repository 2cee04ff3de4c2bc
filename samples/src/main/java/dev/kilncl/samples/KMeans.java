package dev.kilncl.samples;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceRecords;
import dev.kilncl.samples.picture.Picture;

/** Repaints a picture in the few colours that suit it best: k-means, steered by reductions. */
public final class KMeans {
  /** A point in the space that is clustered. Sums of integers are the same in any order. */
  public record Colour(int red, int green, int blue) {
    /** Drops the opacity. */
    public static Colour of(int argb) {
      return new Colour(argb >> 16 & 0xFF, argb >> 8 & 0xFF, argb & 0xFF);
    }

    int rgb() {
      return red << 16 | green << 8 | blue;
    }

    int squaredDistance(Colour other) {
      int r = red - other.red;
      int g = green - other.green;
      int b = blue - other.blue;
      return r * r + g * g + b * b;
    }
  }

  public static final int MAX_ROUNDS = 30;

  /** So many levels of up to 255 add up within an {@code int}. */
  private static final int MAX_POINTS = 1 << 21;

  private KMeans() {}

  /** Keeps each pixel's opacity. */
  public static Picture repaint(DeviceContext context, Picture picture, int k) {
    var kernels = KMeansLauncher.on(context);
    try (DeviceContext scope = context.scope()) {
      DeviceInts pixels = scope.upload(picture.pixels());
      DeviceRecords<Colour> centres = scope.records(Colour.class, k);
      DeviceInts sums = scope.ints(4 * k);
      int stride = stride(pixels.length());
      int points = pixels.length() / stride;
      // Each centre starts at the colour that is farthest from those before it.
      for (int c = 0; c < k; c++) {
        long farthest = kernels.farthest(points, stride, c, pixels, centres);
        centres.set(c, Colour.of((int) farthest));
      }
      boolean moved = true;
      for (int round = 0; moved && round < MAX_ROUNDS; round++) {
        sums.fill(0);
        kernels.gather(points, stride, pixels, centres, sums);
        moved = kernels.move(k, sums, centres);
      }
      kernels.paint(pixels.length(), centres, pixels);
      return new Picture(picture.width(), picture.height(), pixels.download());
    }
  }

  /** Puts the distance above the colour, so that the largest result holds the farthest colour. */
  @Kernel(reduce = Reduction.MAX)
  public static long farthest(@Index int i, int stride, int count, int[] pixels, Colour[] centres) {
    int pixel = pixels[i * stride];
    Colour colour = Colour.of(pixel);
    long distance = colour.squaredDistance(centres[nearest(colour, centres, count)]);
    return isVisible(pixel) ? distance << 32 | colour.rgb() : 0;
  }

  @Kernel
  public static void gather(@Index int i, int stride, int[] pixels, Colour[] centres, int[] sums) {
    int pixel = pixels[i * stride];
    if (isVisible(pixel)) {
      Colour colour = Colour.of(pixel);
      int c = nearest(colour, centres, centres.length);
      Atomics.add(sums, 4 * c, colour.red());
      Atomics.add(sums, 4 * c + 1, colour.green());
      Atomics.add(sums, 4 * c + 2, colour.blue());
      Atomics.add(sums, 4 * c + 3, 1);
    }
  }

  /** Moves a centre to the mean of its points. The launcher tells whether any has moved. */
  @Kernel(reduce = Reduction.OR)
  public static boolean move(@Index int c, int[] sums, Colour[] centres) {
    int count = sums[4 * c + 3];
    if (count == 0) {
      return false;
    }
    Colour old = centres[c];
    centres[c] = new Colour(sums[4 * c] / count, sums[4 * c + 1] / count, sums[4 * c + 2] / count);
    return centres[c].squaredDistance(old) > 0;
  }

  @Kernel
  public static void paint(@Index int i, Colour[] centres, int[] pixels) {
    Colour centre = centres[nearest(Colour.of(pixels[i]), centres, centres.length)];
    pixels[i] = (pixels[i] & 0xFF000000) | centre.rgb();
  }

  /** Looks among the first {@code count} centres. */
  public static int nearest(Colour colour, Colour[] centres, int count) {
    int best = 0;
    int least = Integer.MAX_VALUE;
    for (int c = 0; c < count; c++) {
      int distance = colour.squaredDistance(centres[c]);
      if (distance < least) {
        least = distance;
        best = c;
      }
    }
    return best;
  }

  /** The hidden colour of a transparent pixel earns no centre. */
  public static boolean isVisible(int argb) {
    return argb >>> 24 != 0;
  }

  /** Of a large picture, only pixels this far apart are clustered. */
  public static int stride(int pixelCount) {
    return (pixelCount - 1) / MAX_POINTS + 1;
  }
}
