package dev.kilncl.benchmarks.programs;

import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceRecords;
import dev.kilncl.samples.Darkroom;
import dev.kilncl.samples.ImagePipeline;
import dev.kilncl.samples.KMeans;
import dev.kilncl.samples.KMeans.Colour;

/** The samples on pictures, with a kernel for each stage. */
final class PictureKernels {
  private PictureKernels() {}

  static int[] repaint(DeviceContext context, int[] picture, int k) {
    var kernels = PictureKernelsLauncher.on(context);
    try (DeviceContext scope = context.scope()) {
      DeviceInts pixels = scope.upload(picture);
      DeviceRecords<Colour> centres = scope.records(Colour.class, k);
      DeviceInts sums = scope.ints(4 * k);
      int stride = KMeans.stride(picture.length);
      int points = picture.length / stride;
      for (int c = 0; c < k; c++) {
        centres.set(c, Colour.of((int) kernels.farthest(points, stride, c, pixels, centres)));
      }
      boolean moved = true;
      for (int round = 0; moved && round < KMeans.MAX_ROUNDS; round++) {
        sums.fill(0);
        kernels.gather(points, stride, pixels, centres, sums);
        moved = kernels.move(k, sums, centres);
      }
      kernels.paint(picture.length, centres, pixels);
      return pixels.download();
    }
  }

  @Kernel(reduce = Reduction.MAX)
  static long farthest(@Index int i, int stride, int count, int[] pixels, Colour[] centres) {
    int pixel = pixels[i * stride];
    return KMeans.isVisible(pixel) ? KMeans.rank(pixel, centres, count) : 0;
  }

  @Kernel
  static void gather(@Index int i, int stride, int[] pixels, Colour[] centres, int[] sums) {
    int pixel = pixels[i * stride];
    if (KMeans.isVisible(pixel)) {
      KMeans.gather(pixel, centres, sums);
    }
  }

  @Kernel(reduce = Reduction.OR)
  static boolean move(@Index int c, int[] sums, Colour[] centres) {
    return KMeans.move(c, sums, centres) > 0;
  }

  @Kernel
  static void paint(@Index int i, Colour[] centres, int[] pixels) {
    pixels[i] = KMeans.paint(pixels[i], centres);
  }

  @Kernel
  static void decode(@Index int i, int[] pixels, Float4[] light) {
    light[i] = ImagePipeline.decode(pixels[i]);
  }

  @Kernel
  static void blur(
      @Index int y, @Index int x, int side, int radius, int dx, int dy, Float4[] in, Float4[] out) {
    out[y * side + x] = ImagePipeline.blur(y, x, side, side, radius, dx, dy, in);
  }

  @Kernel
  static void ink(@Index int y, @Index int x, int side, int radius, Float4[] in, Float4[] out) {
    out[y * side + x] = ImagePipeline.ink(y, x, side, side, radius, in);
  }

  @Kernel
  static void expose(@Index int i, Float4 gain, Float4[] light) {
    light[i] = light[i].times(gain);
  }

  @Kernel
  static void vignette(@Index int y, @Index int x, int side, Float4[] light) {
    light[y * side + x] = Darkroom.vignette(light[y * side + x], y, x, side, side);
  }

  @Kernel
  static void compress(@Index int i, Float4[] light) {
    light[i] = Darkroom.compress(light[i]);
  }

  @Kernel
  static void encode(@Index int i, Float4[] light, int[] pixels) {
    pixels[i] = ImagePipeline.encode(light[i]);
  }
}
