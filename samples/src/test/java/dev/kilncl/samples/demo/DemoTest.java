package dev.kilncl.samples.demo;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.Device;
import dev.kilncl.samples.picture.Animation;
import dev.kilncl.samples.picture.Picture;
import dev.kilncl.samples.picture.PictureReader;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class DemoTest {
  private static final Picture PAIR = new Picture(2, 1, new int[] {0x80102030, 0xFFABCDEF});

  @TempDir Path folder;

  private final Transcript out = new Transcript();
  private final Transcript err = new Transcript();

  @Test
  void aSampleRunsOnItsOwnEarlierResultAndLeavesItAlone() throws IOException {
    Path input = new OutputFolder(folder, null).save("pipeline", PAIR);
    assertThat(run("pipeline", input.toString())).isEqualTo(0);

    Path result = folder.resolve("pipeline-2.png");
    assertThat(out.text()).contains("Device: " + Device.best().name());
    assertThat(out.text()).containsMatch("pipeline +2 x 1, .* passed");
    assertThat(out.text()).contains(result.toString());
    assertThat(read(input)).isEqualTo(PAIR.pixels());
    assertThat(read(result)).hasLength(2);
  }

  @Test
  void aLinkToTheInputIsNotWrittenThrough() throws IOException {
    Path input = Files.writeString(folder.resolve("my photo"), "precious");
    Files.createSymbolicLink(folder.resolve("a.png"), input);
    Files.createLink(folder.resolve("a-2.png"), input);
    assertThat(new OutputFolder(folder, input).save("a", PAIR))
        .isEqualTo(folder.resolve("a-3.png"));
    assertThat(Files.readString(input)).isEqualTo("precious");
  }

  @Test
  void aFilmIsAGifThatRepeats() throws IOException {
    var film = new Animation(2, 1, new int[] {0x102030, 0x405060});
    film.add(new byte[] {0, 1});
    film.add(new byte[] {1, 0});
    Path file = OutputFolder.create(folder.resolve("new folder"), null).save("film", film);

    assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).contains("NETSCAPE2.0");
    try (var in = ImageIO.createImageInputStream(file.toFile())) {
      ImageReader reader = ImageIO.getImageReaders(in).next();
      reader.setInput(in);
      assertThat(reader.getNumImages(true)).isEqualTo(2);
      BufferedImage last = reader.read(1);
      assertThat(last.getRGB(0, 0, 2, 1, null, 0, 2)).isEqualTo(new int[] {0xFF405060, 0xFF102030});
    }
  }

  @Test
  void allSamplesRunUnlessSomeAreNamed() {
    assertThat(Request.parse(List.of(folder.toString())).samples())
        .containsExactlyElementsIn(Sample.values());
    Request some = Request.parse(List.of("sort", "--large", "nbody", "sort"));
    assertThat(some.samples()).containsExactly(Sample.NBODY, Sample.SORT).inOrder();
    assertThat(some.size()).isEqualTo(Size.LARGE);
  }

  @Test
  void mistakesAreExplainedBeforeAnythingRuns() throws IOException {
    String text = Files.writeString(folder.resolve("notes.png"), "Only some words.").toString();
    assertThat(run("mandlebrot")).isEqualTo(2);
    assertThat(err.text()).contains("'mandlebrot' is no sample, option or file.");
    assertThat(run(text, text)).isEqualTo(2);
    assertThat(err.text()).contains("at most one picture");
    assertThat(run("nbody", text)).isEqualTo(2);
    assertThat(err.text()).contains("None of the named samples takes a picture.");
    assertThat(run(text)).isEqualTo(1);
    assertThat(err.text()).contains("Cannot read " + text);
    assertThat(Demo.run(List.of(), Path.of(text), out.stream, err.stream)).isEqualTo(1);
    assertThat(err.text()).contains("Cannot make the folder " + text);
    assertThat(out.text()).isEmpty();
  }

  private int run(String... arguments) {
    return Demo.run(List.of(arguments), folder, out.stream, err.stream);
  }

  private static int[] read(Path file) throws IOException {
    return new PictureReader(100, note -> {}).read(file).pixels();
  }
}
