package dev.kilncl.samples.picture;

import java.awt.image.BufferedImage;
import java.io.IOException;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;

/** One ARGB {@code int} for each pixel, row by row, in sRGB and not multiplied by the opacity. */
public final class Picture implements Artwork {
  private final int width;
  private final int height;
  private final int[] pixels;

  /** Starts transparent. */
  public Picture(int width, int height) {
    this(width, height, new int[Math.multiplyExact(width, height)]);
  }

  /** Keeps the array itself. */
  public Picture(int width, int height, int[] pixels) {
    if (width < 1 || height < 1 || pixels.length != (long) width * height) {
      throw new IllegalArgumentException(
          pixels.length + " pixels make no picture of " + width + " x " + height);
    }
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  public int width() {
    return width;
  }

  public int height() {
    return height;
  }

  /** Is the picture's own array, which kernels may write. */
  public int[] pixels() {
    return pixels;
  }

  @Override
  public String extension() {
    return "png";
  }

  @Override
  public void write(ImageOutputStream out) throws IOException {
    var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
    image.getRaster().setDataElements(0, 0, width, height, pixels);
    ImageIO.write(image, extension(), out);
  }
}
