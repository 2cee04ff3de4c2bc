package dev.kilncl.samples;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Repaints a picture in the few colours that suit it best: k-means, as one program. */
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
  @Kernel
  public static int[] repaint(int[] pixels, int k) {
    Colour[] centres = new Colour[k];
    Arrays.fill(centres, Colour.of(0));
    // Each centre starts at the colour that is farthest from those before it.
    for (int c = 0; c < k; c++) {
      int count = c;
      long farthest = points(pixels).mapToLong(p -> rank(p, centres, count)).reduce(0, Math::max);
      Arrays.parallelSetAll(centres, i -> i < count ? centres[i] : Colour.of((int) farthest));
    }
    boolean moved = true;
    for (int round = 0; moved && round < MAX_ROUNDS; round++) {
      int[] sums = new int[4 * k];
      points(pixels).forEach(pixel -> gather(pixel, centres, sums));
      int distance = IntStream.range(0, k).parallel().map(c -> move(c, sums, centres)).sum();
      // To look is to wait for the device, and a round too many changes nothing.
      moved = round % 4 < 3 || distance > 0;
    }
    return Arrays.stream(pixels).parallel().map(pixel -> paint(pixel, centres)).toArray();
  }

  public static IntStream points(int[] pixels) {
    int stride = stride(pixels.length);
    return IntStream.range(0, pixels.length / stride)
        .parallel()
        .map(i -> pixels[i * stride])
        .filter(KMeans::isVisible);
  }

  /** Puts the distance above the colour, so that the largest result holds the farthest colour. */
  public static long rank(int pixel, Colour[] centres, int count) {
    Colour colour = Colour.of(pixel);
    long distance = colour.squaredDistance(centres[nearest(colour, centres, count)]);
    return distance << 32 | colour.rgb();
  }

  public static void gather(int pixel, Colour[] centres, int[] sums) {
    Colour colour = Colour.of(pixel);
    int c = nearest(colour, centres, centres.length);
    Atomics.add(sums, 4 * c, colour.red());
    Atomics.add(sums, 4 * c + 1, colour.green());
    Atomics.add(sums, 4 * c + 2, colour.blue());
    Atomics.add(sums, 4 * c + 3, 1);
  }

  /** Moves a centre to the mean of its points, and returns the square of how far. */
  public static int move(int c, int[] sums, Colour[] centres) {
    int count = sums[4 * c + 3];
    Colour old = centres[c];
    if (count > 0) {
      centres[c] =
          new Colour(sums[4 * c] / count, sums[4 * c + 1] / count, sums[4 * c + 2] / count);
    }
    return centres[c].squaredDistance(old);
  }

  public static int paint(int pixel, Colour[] centres) {
    return (pixel & 0xFF000000) | centres[nearest(Colour.of(pixel), centres, centres.length)].rgb();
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
