package dev.kilncl.samples;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** Draws the Mandelbrot set: a kernel with two indices, a loop and helpers. */
final class Mandelbrot {
  private static final int MAX_STEPS = 256;
  private static final int BLACK = 0xFF000000;

  private Mandelbrot() {}

  @Kernel
  static void draw(@Index int y, @Index int x, int width, int height, int[] pixels) {
    float scale = 3.6f / width;
    int steps = stepsToEscape(-0.65f + (x - width / 2) * scale, (y - height / 2) * scale);
    pixels[y * width + x] = steps == MAX_STEPS ? BLACK : glow(steps);
  }

  private static int stepsToEscape(float cr, float ci) {
    float zr = 0;
    float zi = 0;
    int steps = 0;
    while (steps < MAX_STEPS && zr * zr + zi * zi <= 4) {
      float next = zr * zr - zi * zi + cr;
      zi = 2 * zr * zi + ci;
      zr = next;
      steps++;
    }
    return steps;
  }

  /** Goes from dark red through yellow to white, like something heating up. */
  private static int glow(int steps) {
    int red = Math.min(255, 12 * steps);
    int green = Math.min(255, steps * steps / 5);
    int blue = Math.min(255, 24 + 2 * steps);
    return BLACK | red << 16 | green << 8 | blue;
  }
}
