package dev.kilncl.samples;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PictureTest {
  @TempDir Path folder;

  @Test
  void transparencySurvivesWritingAndReading() throws IOException {
    var picture = new Picture(2, 1);
    picture.pixels[0] = 0x80102030;
    picture.pixels[1] = 0xFFABCDEF;
    Path file = folder.resolve("new folder").resolve("a.png");
    picture.write(file);
    assertThat(Picture.read(file).pixels).isEqualTo(picture.pixels);
  }

  @Test
  void greyLevelsKeepTheirBrightness() throws IOException {
    var bytes = new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_GRAY);
    bytes.getRaster().setSample(0, 0, 0, 0x40);
    var shorts = new BufferedImage(1, 1, BufferedImage.TYPE_USHORT_GRAY);
    shorts.getRaster().setSample(0, 0, 0, 0x4040);
    assertThat(reread(bytes, "png").pixels).isEqualTo(new int[] {0xFF404040});
    assertThat(reread(shorts, "png").pixels).isEqualTo(new int[] {0xFF404040});
  }

  @Test
  void indexedColoursAreLookedUp() throws IOException {
    byte[] red = {0, 0x11};
    byte[] green = {0, 0x22};
    byte[] blue = {0, 0x33};
    var palette = new IndexColorModel(8, 2, red, green, blue, 0);
    var image = new BufferedImage(2, 1, BufferedImage.TYPE_BYTE_INDEXED, palette);
    image.getRaster().setSample(1, 0, 0, 1);
    assertThat(reread(image, "png").pixels).isEqualTo(new int[] {0, 0xFF112233});
  }

  @Test
  void aJpegIsOpaque() throws IOException {
    var black = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB);
    assertThat(reread(black, "jpeg").pixels).isEqualTo(new int[] {0xFF000000});
  }

  @Test
  void eachBadFileGetsItsReason() throws IOException {
    Path whole = folder.resolve("whole.png");
    new Picture(50, 50).write(whole);
    byte[] start = Arrays.copyOf(Files.readAllBytes(whole), 45);

    assertRefused(folder.resolve("missing.png"), "there is no such file.");
    assertRefused(folder, "it is a folder.");
    assertRefused(
        Files.write(folder.resolve("cut.png"), start), "the picture is damaged or too large.");
    assertRefused(
        Files.writeString(folder.resolve("text.png"), "Only some words."),
        "it is not a PNG, JPEG, GIF, BMP or TIFF picture.");
  }

  private static void assertRefused(Path file, String reason) {
    assertThat(assertThrows(IOException.class, () -> Picture.read(file)))
        .hasMessageThat()
        .isEqualTo("Cannot read " + file + ": " + reason);
  }

  private Picture reread(BufferedImage image, String format) throws IOException {
    Path file = folder.resolve("picture." + format);
    assertThat(ImageIO.write(image, format, file.toFile())).isTrue();
    return Picture.read(file);
  }
}
