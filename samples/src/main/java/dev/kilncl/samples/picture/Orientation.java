package dev.kilncl.samples.picture;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import java.io.IOException;
import java.nio.file.Path;

/** How a camera's stored pixels must be turned: first the flips, then the swap of the axes. */
record Orientation(boolean flipsX, boolean flipsY, boolean swapsAxes) {
  private static final Orientation UPRIGHT = new Orientation(false, false, false);

  /** Like a viewer, this takes a picture whose EXIF data is missing or damaged to be upright. */
  static Orientation of(Path file) {
    try {
      var exif =
          ImageMetadataReader.readMetadata(file.toFile())
              .getFirstDirectoryOfType(ExifIFD0Directory.class);
      Integer tag = exif == null ? null : exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION);
      return tag == null ? UPRIGHT : ofTag(tag);
    } catch (ImageProcessingException | IOException | RuntimeException e) {
      return UPRIGHT;
    }
  }

  private static Orientation ofTag(int tag) {
    return switch (tag) {
      case 2 -> new Orientation(true, false, false);
      case 3 -> new Orientation(true, true, false);
      case 4 -> new Orientation(false, true, false);
      case 5 -> new Orientation(false, false, true);
      case 6 -> new Orientation(false, true, true);
      case 7 -> new Orientation(true, true, true);
      case 8 -> new Orientation(true, false, true);
      default -> UPRIGHT;
    };
  }

  Picture turn(Picture stored) {
    if (equals(UPRIGHT)) {
      return stored;
    }
    int width = stored.width();
    int height = stored.height();
    var turned = swapsAxes ? new Picture(height, width) : new Picture(width, height);
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        int column = flipsX ? width - 1 - x : x;
        int row = flipsY ? height - 1 - y : y;
        int target = swapsAxes ? column * height + row : row * width + column;
        turned.pixels()[target] = stored.pixels()[y * width + x];
      }
    }
    return turned;
  }
}
