package dev.kilncl.samples.picture;

import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;

/** A grey PNG may call one level transparent. ImageIO misses that below 8 bits for each pixel. */
final class TransparentGrey {
  private static final String PNG = "javax_imageio_png_1.0";

  private TransparentGrey() {}

  static void clear(Picture picture, IIOMetadata png) {
    var root = (IIOMetadataNode) png.getAsTree(PNG);
    var header = (IIOMetadataNode) root.getElementsByTagName("IHDR").item(0);
    var key = (IIOMetadataNode) root.getElementsByTagName("tRNS_Grayscale").item(0);
    int bits = Integer.parseInt(header.getAttribute("bitDepth"));
    if (key == null || bits >= 8) {
      return;
    }
    int level = Integer.parseInt(key.getAttribute("gray")) * 255 / ((1 << bits) - 1);
    int[] pixels = picture.pixels();
    for (int i = 0; i < pixels.length; i++) {
      if ((pixels[i] & 0xFF) == level) {
        pixels[i] &= 0xFFFFFF;
      }
    }
  }
}
