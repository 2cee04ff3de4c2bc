package dev.kilncl.samples;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** A picture as kernels take it: one ARGB {@code int} for each pixel, row by row. */
final class Picture {
  final int width;
  final int height;
  final int[] pixels;

  Picture(int width, int height) {
    this.width = width;
    this.height = height;
    this.pixels = new int[Math.multiplyExact(width, height)];
  }

  /** Reads any format that ImageIO knows. The message of a failure is one line for the user. */
  static Picture read(Path file) throws IOException {
    String problem = "Cannot read " + file + ": ";
    if (!Files.exists(file)) {
      throw new IOException(problem + "there is no such file.");
    }
    if (Files.isDirectory(file)) {
      throw new IOException(problem + "it is a folder.");
    }
    if (!Files.isReadable(file)) {
      throw new IOException(problem + "permission denied.");
    }
    try {
      BufferedImage image = ImageIO.read(file.toFile());
      if (image != null) {
        return of(image);
      }
    } catch (IOException | RuntimeException e) {
      // ImageIO's decoders answer some damaged files with unchecked exceptions.
      throw new IOException(problem + "the picture is damaged or too large.", e);
    } catch (OutOfMemoryError e) {
      throw new IOException(problem + "the picture does not fit in memory.", e);
    }
    throw new IOException(problem + "it is not a PNG, JPEG, GIF, BMP or TIFF picture.");
  }

  /** Writes a PNG, making its folder if need be. */
  void write(Path file) throws IOException {
    var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
    image.setRGB(0, 0, width, height, pixels, 0, width);
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      try (OutputStream out = Files.newOutputStream(file)) {
        ImageIO.write(image, "png", out);
      }
    } catch (IOException e) {
      throw new IOException("Cannot write " + file + ": " + e, e);
    }
  }

  private static Picture of(BufferedImage image) {
    var picture = new Picture(image.getWidth(), image.getHeight());
    if (image.getColorModel().getColorSpace().getType() == ColorSpace.TYPE_GRAY) {
      picture.copyGrey(image.getRaster(), image.getColorModel());
    } else {
      image.getRGB(0, 0, picture.width, picture.height, picture.pixels, 0, picture.width);
    }
    return picture;
  }

  /** {@code getRGB} takes grey levels for linear light, which would brighten the picture. */
  private void copyGrey(Raster raster, ColorModel model) {
    float[] parts = new float[model.getNumComponents()];
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        model.getNormalizedComponents(raster.getDataElements(x, y, null), parts, 0);
        int alpha = model.hasAlpha() ? toByte(parts[1]) : 255;
        pixels[y * width + x] = alpha << 24 | toByte(parts[0]) * 0x010101;
      }
    }
  }

  private static int toByte(float fraction) {
    return Math.max(0, Math.min(255, Math.round(255 * fraction)));
  }
}
