package dev.kilncl.samples.picture;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.Locale;
import java.util.function.Consumer;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;

/** Reads a user's picture as a viewer would show it, thinned out if it is very large. */
public final class PictureReader {
  private static final int MAX_SIDE = 1 << 16;

  private final int maxPixels;
  private final Consumer<String> notes;

  /** Each note is a line for the user. */
  public PictureReader(int maxPixels, Consumer<String> notes) {
    this.maxPixels = maxPixels;
    this.notes = notes;
  }

  /** Reads any format that ImageIO knows. The message of a failure is one line for the user. */
  public Picture read(Path file) throws IOException {
    String problem = "Cannot read " + file + ": ";
    if (!Files.exists(file)) {
      throw new IOException(problem + "there is no such file.");
    }
    if (!Files.isRegularFile(file)) {
      throw new IOException(
          problem + (Files.isDirectory(file) ? "it is a folder." : "it is not an ordinary file."));
    }
    if (!Files.isReadable(file)) {
      throw new IOException(problem + "permission denied.");
    }
    String reason = "it is not a PNG, JPEG, GIF, BMP or TIFF picture.";
    try (var in = new FileImageInputStream(file.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (readers.hasNext()) {
        ImageReader reader = readers.next();
        try {
          reader.setInput(in, true, true);
          if ((long) reader.getWidth(0) * reader.getHeight(0) < Integer.MAX_VALUE) {
            return Orientation.of(file).turn(decode(reader, file));
          }
          reason = "the picture has more than 2 billion pixels.";
        } finally {
          reader.dispose();
        }
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // The decoders answer some damaged files with unchecked exceptions, and wrap a lack of
      // memory.
      boolean memory = e instanceof OutOfMemoryError || e.getCause() instanceof OutOfMemoryError;
      reason = memory ? "does not fit in memory." : "is damaged, or of a rare kind.";
      throw new IOException(problem + "the picture " + reason, e);
    }
    throw new IOException(problem + reason);
  }

  private Picture decode(ImageReader reader, Path file) throws IOException {
    int width = reader.getWidth(0);
    int height = reader.getHeight(0);
    int step = (Math.max(width, height) - 1) / MAX_SIDE + 1;
    while (thinned(width, step) * thinned(height, step) > maxPixels) {
      step++;
    }
    ImageReadParam thinning = reader.getDefaultReadParam();
    thinning.setSourceSubsampling(step, step, 0, 0);
    // The JPEG decoder fills in what is missing with grey, and only warns.
    var warnings = new ArrayList<String>();
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    Picture picture = toPicture(reader.read(0, thinning));
    if (reader.getFormatName().equals("png")) {
      TransparentGrey.clear(picture, reader.getImageMetadata(0));
    }
    if (!warnings.isEmpty()) {
      notes.accept(file + " may be damaged: " + warnings.get(0));
    }
    if (step > 1) {
      notes.accept(
          String.format(
              Locale.ROOT,
              "%s has %d x %d pixels, so only one row and column in %d is used.",
              file,
              width,
              height,
              step));
    }
    return picture;
  }

  private static long thinned(int side, int step) {
    return (side - 1L) / step + 1;
  }

  private static Picture toPicture(BufferedImage image) {
    int width = image.getWidth();
    int height = image.getHeight();
    ColorModel model = image.getColorModel();
    ColorSpace space = model.getColorSpace();
    boolean grey = space.getType() == ColorSpace.TYPE_GRAY;
    boolean inks = space.getType() == ColorSpace.TYPE_CMYK && !(space instanceof ICC_ColorSpace);
    if (!grey && !inks) {
      return new Picture(width, height, image.getRGB(0, 0, width, height, null, 0, width));
    }
    // getRGB takes these levels for linear light, which would brighten the picture.
    var picture = new Picture(width, height);
    float[] parts = new float[model.getNumComponents()];
    for (int i = 0; i < picture.pixels().length; i++) {
      Object stored = image.getRaster().getDataElements(i % width, i / width, null);
      model.getNormalizedComponents(stored, parts, 0);
      int alpha = model.hasAlpha() ? toByte(parts[parts.length - 1]) : 255;
      picture.pixels()[i] = alpha << 24 | (grey ? toByte(parts[0]) * 0x010101 : fromInks(parts));
    }
    return picture;
  }

  private static int fromInks(float[] cmyk) {
    int rgb = 0;
    for (int ink = 0; ink < 3; ink++) {
      rgb = rgb << 8 | toByte((1 - cmyk[ink]) * (1 - cmyk[3]));
    }
    return rgb;
  }

  private static int toByte(float fraction) {
    return Math.max(0, Math.min(255, Math.round(255 * fraction)));
  }
}
