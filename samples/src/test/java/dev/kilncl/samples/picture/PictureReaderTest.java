package dev.kilncl.samples.picture;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PictureReaderTest {
  /** A PNG with the levels 0 to 3 in two bits each, of which 2 is transparent. */
  private static final String FOUR_GREYS =
      "iVBORw0KGgoAAAANSUhEUgAAAAQAAAABAgAAAACW50iwAAAAAnRSTlMA"
          + "ApidrBQAAAAKSURBVHicY5AGAAAdAByO9PUhAAAAAElFTkSuQmCC";

  @TempDir Path folder;

  private final List<String> notes = new ArrayList<>();
  private final PictureReader reader = new PictureReader(100_000, notes::add);

  @Test
  void greyLevelsKeepTheirBrightness() throws IOException {
    assertThat(onePixel("png", ColorSpace.CS_GRAY, 8, false, 0x40)).isEqualTo(0xFF404040);
    assertThat(onePixel("jpeg", ColorSpace.CS_GRAY, 8, false, 0x40)).isEqualTo(0xFF404040);
    assertThat(onePixel("png", ColorSpace.CS_GRAY, 16, false, 0x4040)).isEqualTo(0xFF404040);
    assertThat(onePixel("png", ColorSpace.CS_GRAY, 8, false, 0x40, 0x80)).isEqualTo(0x80404040);
  }

  @Test
  void aTwoBitGreyLevelCanBeTransparent() throws IOException {
    byte[] png = Base64.getDecoder().decode(FOUR_GREYS);
    assertThat(reader.read(Files.write(folder.resolve("greys.png"), png)).pixels())
        .isEqualTo(new int[] {0xFF000000, 0xFF555555, 0x00AAAAAA, 0xFFFFFFFF});
  }

  @Test
  void printingInksKeepTheirBrightness() throws IOException {
    var inks = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 1, 1, 4, null);
    // A JPEG stores how much of each ink is missing.
    inks.setPixel(0, 0, new int[] {0xFF, 0x80, 0, 0x80});
    Path file = folder.resolve("cmyk.jpeg");
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    try (var out = ImageIO.createImageOutputStream(file.toFile())) {
      writer.setOutput(out);
      writer.write(new IIOImage(inks, null, null));
    }
    assertThat(reader.read(file).pixels()).isEqualTo(new int[] {0xFF804000});
  }

  @Test
  void sixteenBitsAreRoundedToEight() throws IOException {
    assertThat(onePixel("png", ColorSpace.CS_sRGB, 16, false, 0x1010, 0x2000, 0xFFFF, 0x8080))
        .isEqualTo(0x801020FF);
  }

  @Test
  void coloursAreNotMultipliedByTheirOpacity() throws IOException {
    assertThat(onePixel("png", ColorSpace.CS_sRGB, 8, false, 0xFF, 0x55, 0, 0x33))
        .isEqualTo(0x33FF5500);
    assertThat(onePixel("tiff", ColorSpace.CS_sRGB, 8, true, 0x33, 0x11, 0, 0x33))
        .isEqualTo(0x33FF5500);
  }

  @Test
  void indexedColoursAreLookedUp() throws IOException {
    int[] colours = {0, 0xFF112233};
    var palette = new IndexColorModel(8, 2, colours, 0, true, 0, DataBuffer.TYPE_BYTE);
    var image = new BufferedImage(2, 1, BufferedImage.TYPE_BYTE_INDEXED, palette);
    image.getRaster().setSample(1, 0, 0, 1);
    assertThat(reader.read(write(image, "png")).pixels()).isEqualTo(colours);
  }

  /** The stored picture has the blocks 0, 1, 2 above 3, 4, 5. */
  @ParameterizedTest
  @CsvSource({
    "1, 012 345",
    "2, 210 543",
    "3, 543 210",
    "4, 345 012",
    "5, 03 14 25",
    "6, 30 41 52",
    "7, 52 41 30",
    "8, 25 14 03",
    "9, 012 345"
  })
  void aPhotoIsTurnedAsItsExifDataSays(short orientation, String expected) throws IOException {
    var image = new BufferedImage(24, 16, BufferedImage.TYPE_BYTE_GRAY);
    for (int i = 0; i < 24 * 16; i++) {
      image.getRaster().setSample(i % 24, i / 24, 0, 40 * (i / 24 / 8 * 3 + i % 24 / 8));
    }
    Path file = write(image, "jpeg");
    Picture picture =
        reader.read(Files.write(file, withExif(Files.readAllBytes(file), orientation)));

    var blocks = new StringBuilder();
    for (int y = 4; y < picture.height(); y += 8) {
      for (int x = 4; x < picture.width(); x += 8) {
        blocks.append(Math.round((picture.pixels()[y * picture.width() + x] & 0xFF) / 40f));
      }
      blocks.append(' ');
    }
    assertThat(blocks.toString().strip()).isEqualTo(expected);
    assertThat(notes).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"400, 250, 400, 250, 0", "901, 700, 301, 234, 1", "70000, 1, 35000, 1, 1"})
  void aHugePictureIsThinnedWithANote(int width, int height, int across, int down, int noteCount)
      throws IOException {
    Picture picture =
        reader.read(write(new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB), "png"));
    assertThat(List.of(picture.width(), picture.height())).containsExactly(across, down).inOrder();
    assertThat(notes).hasSize(noteCount);
  }

  @Test
  void halfAJpegIsReadWithANote() throws IOException {
    assertThat(reader.read(firstHalf("jpeg")).width()).isEqualTo(64);
    assertThat(notes).hasSize(1);
    assertThat(notes.get(0)).contains("may be damaged");
  }

  @Test
  void eachBadFileGetsItsReason() throws IOException {
    String unknown = "it is not a PNG, JPEG, GIF, BMP or TIFF picture.";
    assertRefused(folder.resolve("missing.png"), "there is no such file.");
    assertRefused(folder, "it is a folder.");
    assertRefused(firstHalf("png"), "the picture is damaged, or of a rare kind.");
    assertRefused(Files.writeString(folder.resolve("text.png"), "Only some words."), unknown);
    assertRefused(Files.createFile(folder.resolve("empty.png")), unknown);

    Path giant = write(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB), "png");
    // A PNG's width and height start at its byte 16.
    var bytes = ByteBuffer.wrap(Files.readAllBytes(giant)).putInt(16, 60_000).putInt(20, 60_000);
    assertRefused(Files.write(giant, bytes.array()), "the picture has more than 2 billion pixels.");
  }

  private void assertRefused(Path file, String reason) {
    assertThat(assertThrows(IOException.class, () -> reader.read(file)))
        .hasMessageThat()
        .isEqualTo("Cannot read " + file + ": " + reason);
  }

  private int onePixel(String format, int space, int bits, boolean multiplied, int... levels)
      throws IOException {
    boolean alpha = levels.length % 2 == 0;
    var model =
        new ComponentColorModel(
            ColorSpace.getInstance(space),
            alpha,
            multiplied,
            alpha ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
            bits == 8 ? DataBuffer.TYPE_BYTE : DataBuffer.TYPE_USHORT);
    var image =
        new BufferedImage(model, model.createCompatibleWritableRaster(1, 1), multiplied, null);
    image.getRaster().setPixel(0, 0, levels);
    return reader.read(write(image, format)).pixels()[0];
  }

  private Path firstHalf(String format) throws IOException {
    var noise = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
    noise.setRGB(0, 0, 64, 64, new Random(1).ints(64 * 64).toArray(), 0, 64);
    Path file = write(noise, format);
    byte[] bytes = Files.readAllBytes(file);
    return Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
  }

  private Path write(BufferedImage image, String format) throws IOException {
    Path file = folder.resolve("a picture." + format);
    assertThat(ImageIO.write(image, format, file.toFile())).isTrue();
    return file;
  }

  /** Puts a segment whose only tag is the orientation after the JPEG's first marker. */
  private static byte[] withExif(byte[] jpeg, short orientation) {
    ByteBuffer out = ByteBuffer.allocate(jpeg.length + 36).put(jpeg, 0, 2);
    out.putShort((short) 0xFFE1).putShort((short) 34).put("Exif\0\0MM\0*".getBytes(US_ASCII));
    out.putInt(8).putShort((short) 1);
    out.putShort((short) 0x0112).putShort((short) 3).putInt(1).putInt(orientation << 16).putInt(0);
    return out.put(jpeg, 2, jpeg.length - 2).array();
  }
}
