package dev.kilncl.samples;

import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;

/**
 * Turns a picture into a drawing in ink and wash: a program of five stages.
 *
 * <p>Between the stages a pixel is red, green, blue and opacity. The colours are linear light times
 * the opacity, so that a blur neither darkens edges nor shows what is transparent.
 */
public final class ImagePipeline {
  private static final Float4 LUMINANCE = new Float4(0.2126f, 0.7152f, 0.0722f, 0);

  private ImagePipeline() {}

  /** The ink's lines are about {@code radius} pixels wide. */
  @Kernel
  public static void draw(int[] pixels, int width, int radius, int[] drawn) {
    int height = pixels.length / width;
    Float4[] light = new Float4[pixels.length];
    Float4[] across = new Float4[pixels.length];
    Float4[] inked = new Float4[pixels.length];
    Arrays.parallelSetAll(light, i -> decode(pixels[i]));
    Arrays.parallelSetAll(
        across, i -> blur(i / width, i % width, width, height, radius, 1, 0, light));
    Arrays.parallelSetAll(
        light, i -> blur(i / width, i % width, width, height, radius, 0, 1, across));
    Arrays.parallelSetAll(inked, i -> ink(i / width, i % width, width, height, radius, light));
    Arrays.parallelSetAll(drawn, i -> encode(inked[i]));
  }

  public static Float4 decode(int argb) {
    var colour = new Float4(toLight(argb >> 16), toLight(argb >> 8), toLight(argb), 1);
    return colour.times((argb >>> 24) / 255f);
  }

  /** Blurs along the direction ({@code dx}, {@code dy}), with weights that form a triangle. */
  public static Float4 blur(
      int y, int x, int width, int height, int radius, int dx, int dy, Float4[] in) {
    Float4 sum = Float4.all(0);
    for (int k = -radius; k <= radius; k++) {
      Float4 neighbour = at(in, x + k * dx, y + k * dy, width, height);
      sum = sum.plus(neighbour.times(radius + 1 - Math.abs(k)));
    }
    return sum.times(1f / ((radius + 1) * (radius + 1)));
  }

  /** Thins the colours with white, and darkens them where they change quickly. */
  public static Float4 ink(int y, int x, int width, int height, int radius, Float4[] in) {
    Float4 here = in[y * width + x];
    Float4 across = at(in, x + 1, y, width, height).minus(at(in, x - 1, y, width, height));
    Float4 down = at(in, x, y + 1, width, height).minus(at(in, x, y - 1, width, height));
    // The eye judges a change against the brightness around it.
    float slope = FloatMath.sqrt(across.dot(across) + down.dot(down));
    float edge = radius * slope / (here.dot(LUMINANCE) + 0.1f);
    float bare = 1 / (1 + 10 * edge * edge * edge * edge);
    Float4 wash = here.times(0.94f).plus(Float4.all(0.06f * here.w())).times(bare);
    return new Float4(wash.x(), wash.y(), wash.z(), here.w());
  }

  public static int encode(Float4 light) {
    int alpha = Math.round(255 * light.w());
    Float4 colour = light.times(alpha == 0 ? 0 : 1 / light.w());
    return alpha << 24 | toLevel(colour.x()) << 16 | toLevel(colour.y()) << 8 | toLevel(colour.z());
  }

  /** Beyond the border, the nearest pixel stands in. */
  private static Float4 at(Float4[] light, int x, int y, int width, int height) {
    int row = Math.max(0, Math.min(y, height - 1));
    int column = Math.max(0, Math.min(x, width - 1));
    return light[row * width + column];
  }

  /** A square is close to the curve of sRGB. */
  private static float toLight(int level) {
    float fraction = (level & 0xFF) / 255f;
    return fraction * fraction;
  }

  private static int toLevel(float light) {
    return Math.round(255 * FloatMath.sqrt(Math.min(light, 1)));
  }
}
