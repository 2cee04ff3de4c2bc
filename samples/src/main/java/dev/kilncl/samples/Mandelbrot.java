package dev.kilncl.samples;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.picture.Picture;

/** Draws a spiral of the Mandelbrot set: one kernel with two indices, launched on a Java array. */
public final class Mandelbrot {
  private static final float CENTRE_RE = -0.7466f;
  private static final float CENTRE_IM = 0.1138f;
  private static final float SPAN = 0.012f;
  private static final int MAX_STEPS = 1000;

  /** Leaving so late makes the fraction of the last step accurate, which hides the bands. */
  private static final float ESCAPE = 1024;

  private Mandelbrot() {}

  /** Averages {@code grid} by {@code grid} points in each pixel. */
  public static Picture render(DeviceContext context, int width, int height, int grid) {
    var picture = new Picture(width, height);
    // The first two arguments are the extents of y and x.
    MandelbrotLauncher.on(context).draw(height, width, width, height, grid, picture.pixels());
    return picture;
  }

  @Kernel
  public static void draw(
      @Index int y, @Index int x, int width, int height, int grid, int[] pixels) {
    float spacing = SPAN / (width * grid);
    float red = 0;
    float green = 0;
    float blue = 0;
    for (int row = y * grid; row < (y + 1) * grid; row++) {
      for (int column = x * grid; column < (x + 1) * grid; column++) {
        float re = CENTRE_RE + (column - width * grid / 2) * spacing;
        float im = CENTRE_IM - (row - height * grid / 2) * spacing;
        float steps = stepsToEscape(re, im);
        if (steps < MAX_STEPS) {
          float phase = 3.1f * FloatMath.log(steps) + 3.3f;
          red += wave(phase);
          green += wave(phase + 0.55f);
          blue += wave(phase + 1.1f);
        }
      }
    }
    float scale = 255f / (grid * grid);
    pixels[y * width + x] =
        0xFF000000 | (int) (red * scale) << 16 | (int) (green * scale) << 8 | (int) (blue * scale);
  }

  private static float stepsToEscape(float cRe, float cIm) {
    float re = 0;
    float im = 0;
    for (int step = 0; step < MAX_STEPS; step++) {
      float square = re * re + im * im;
      if (square > ESCAPE) {
        return step - FloatMath.log(FloatMath.log(square)) / FloatMath.log(2);
      }
      float next = re * re - im * im + cRe;
      im = 2 * re * im + cIm;
      re = next;
    }
    return MAX_STEPS;
  }

  private static float wave(float phase) {
    return 0.5f + 0.49f * FloatMath.cos(phase);
  }
}
