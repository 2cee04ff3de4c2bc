package dev.kilncl.samples;

import dev.kilncl.algorithms.Algorithms;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.samples.picture.Picture;

/**
 * Sorts a picture's pixels, by hue from left to right and by brightness from top to bottom: two
 * small kernels make the keys, and the library of algorithms does the rest.
 */
public final class PixelSort {
  private static final int SIXTH = 1 << 16;

  /** A colour whose levels are closer together than this has no hue to speak of. */
  private static final int DULL = 24;

  private PixelSort() {}

  /** The result has exactly the pixels of {@code picture}. */
  public static Picture sort(DeviceContext context, Picture picture) {
    var kernels = PixelSortLauncher.on(context);
    var algorithms = Algorithms.on(context);
    int width = picture.width();
    int height = picture.height();
    try (DeviceContext scope = context.scope()) {
      DeviceInts pixels = scope.upload(picture.pixels());
      DeviceInts keys = scope.ints(pixels.length());
      DeviceInts result = scope.ints(pixels.length());
      kernels.byHue(pixels.length(), pixels, keys);
      algorithms.sort(keys, pixels);
      kernels.byBrightness(pixels.length(), height, pixels, keys);
      algorithms.sort(keys, pixels);
      // The columns now lie one after another, and a picture is stored by rows.
      algorithms.transpose(width, height, pixels, result);
      return new Picture(width, height, result.download());
    }
  }

  @Kernel
  public static void byHue(@Index int i, int[] pixels, int[] keys) {
    keys[i] = pixels[i] >>> 24 == 0 ? Integer.MAX_VALUE : hue(pixels[i]);
  }

  /** The column is the high part of the key, so one sort orders every column on its own. */
  @Kernel
  public static void byBrightness(@Index int i, int height, int[] pixels, int[] keys) {
    int column = i / height;
    int brightness = 3 * red(pixels[i]) + 6 * green(pixels[i]) + blue(pixels[i]);
    keys[i] = column * 4096 - brightness;
  }

  /** Greys come first, from cool to warm. Then come magenta, red, yellow, green and blue. */
  private static int hue(int argb) {
    int red = red(argb);
    int green = green(argb);
    int blue = blue(argb);
    int high = Math.max(red, Math.max(green, blue));
    int range = high - Math.min(red, Math.min(green, blue));
    if (range < DULL) {
      return red - blue - DULL;
    } else if (high == red) {
      return SIXTH + SIXTH * (green - blue) / range;
    } else if (high == green) {
      return 3 * SIXTH + SIXTH * (blue - red) / range;
    } else {
      return 5 * SIXTH + SIXTH * (red - green) / range;
    }
  }

  private static int red(int argb) {
    return argb >> 16 & 0xFF;
  }

  private static int green(int argb) {
    return argb >> 8 & 0xFF;
  }

  private static int blue(int argb) {
    return argb & 0xFF;
  }
}
