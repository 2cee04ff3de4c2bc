package dev.kilncl.benchmarks.loops;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** Loops over pixels. */
final class Images {
  private Images() {}

  @Kernel
  static void grey(@Index int i, byte[] rgb, byte[] out) {
    int red = rgb[3 * i] & 255;
    int green = rgb[3 * i + 1] & 255;
    int blue = rgb[3 * i + 2] & 255;
    out[i] = (byte) ((77 * red + 150 * green + 29 * blue) >> 8);
  }

  static Loop grey(Data data, KilnArrays on) {
    int n = data.elements;
    byte[] rgb = data.bytes(3 * n);
    byte[] out = data.output(new byte[n]);
    var launcher = ImagesLauncher.on(on.context);
    return new Loop(
        n + " pixels",
        () -> launcher.grey(n, on.of(rgb), on.of(out)),
        () ->
            Parallel.forBlocks(
                n,
                (from, to) -> {
                  for (int i = from; i < to; i++) {
                    grey(i, rgb, out);
                  }
                }));
  }

  @Kernel
  static void lookUp(@Index int i, byte[] table, byte[] in, byte[] out) {
    out[i] = table[in[i] & 255];
  }

  static Loop lookUp(Data data, KilnArrays on) {
    int n = 2 * data.elements;
    byte[] table = data.bytes(256);
    byte[] in = data.bytes(n);
    byte[] out = data.output(new byte[n]);
    var launcher = ImagesLauncher.on(on.context);
    return new Loop(
        n + " bytes",
        () -> launcher.lookUp(n, on.of(table), on.of(in), on.of(out)),
        () ->
            Parallel.forBlocks(
                n,
                (from, to) -> {
                  for (int i = from; i < to; i++) {
                    lookUp(i, table, in, out);
                  }
                }));
  }

  @Kernel
  static void life(@Index int y, @Index int x, int width, int height, byte[] in, byte[] out) {
    int alive = 0;
    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        alive += in[(y + dy + height) % height * width + (x + dx + width) % width] & 1;
      }
    }
    out[y * width + x] =
        (byte) (alive == 3 || (alive == 4 && (in[y * width + x] & 1) == 1) ? 1 : 0);
  }

  static Loop life(Data data, KilnArrays on) {
    int width = Data.side(2 * data.elements);
    int height = width;
    byte[] in = data.bytes(height * width);
    byte[] out = data.output(new byte[height * width]);
    var launcher = ImagesLauncher.on(on.context);
    return new Loop(
        Loop.size(height, width),
        () -> launcher.life(height, width, width, height, on.of(in), on.of(out)),
        () ->
            Parallel.forRows(
                height,
                y -> {
                  for (int x = 0; x < width; x++) {
                    life(y, x, width, height, in, out);
                  }
                }));
  }

  @Kernel
  static void gradient(@Index int y, @Index int x, int width, int height, short[] in, float[] out) {
    int across = in[y * width + Math.min(x + 1, width - 1)] - in[y * width + Math.max(x - 1, 0)];
    int down = in[Math.min(y + 1, height - 1) * width + x] - in[Math.max(y - 1, 0) * width + x];
    out[y * width + x] = (Math.abs(across) + Math.abs(down)) / 2f;
  }

  static Loop gradient(Data data, KilnArrays on) {
    int width = Data.side(data.elements);
    int height = width;
    short[] in = data.shorts(height * width);
    float[] out = data.output(new float[height * width]);
    var launcher = ImagesLauncher.on(on.context);
    return new Loop(
        Loop.size(height, width),
        () -> launcher.gradient(height, width, width, height, on.of(in), on.of(out)),
        () ->
            Parallel.forRows(
                height,
                y -> {
                  for (int x = 0; x < width; x++) {
                    gradient(y, x, width, height, in, out);
                  }
                }));
  }

  @Kernel
  static void halve(@Index int y, @Index int x, int width, byte[] in, byte[] out) {
    int sum = 0;
    for (int dy = 0; dy < 2; dy++) {
      for (int dx = 0; dx < 2; dx++) {
        sum += in[(2 * y + dy) * 2 * width + 2 * x + dx] & 255;
      }
    }
    out[y * width + x] = (byte) (sum / 4);
  }

  static Loop halve(Data data, KilnArrays on) {
    int width = 3840;
    int height = data.elements / width;
    byte[] in = data.bytes(4 * height * width);
    byte[] out = data.output(new byte[height * width]);
    var launcher = ImagesLauncher.on(on.context);
    return new Loop(
        Loop.size(height, width),
        () -> launcher.halve(height, width, width, on.of(in), on.of(out)),
        () ->
            Parallel.forRows(
                height,
                y -> {
                  for (int x = 0; x < width; x++) {
                    halve(y, x, width, in, out);
                  }
                }));
  }

  @Kernel
  static void planes(@Index int i, int n, byte[] rgb, float[] out) {
    for (int channel = 0; channel < 3; channel++) {
      out[channel * n + i] = (rgb[3 * i + channel] & 255) / 255f;
    }
  }

  static Loop planes(Data data, KilnArrays on) {
    int n = data.elements / 3;
    byte[] rgb = data.bytes(3 * n);
    float[] out = data.output(new float[3 * n]);
    var launcher = ImagesLauncher.on(on.context);
    return new Loop(
        n + " pixels",
        () -> launcher.planes(n, n, on.of(rgb), on.of(out)),
        () ->
            Parallel.forBlocks(
                n,
                (from, to) -> {
                  for (int i = from; i < to; i++) {
                    planes(i, n, rgb, out);
                  }
                }));
  }
}
