package dev.kilncl.samples.demo;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.picture.Animation;
import dev.kilncl.samples.picture.Artwork;
import dev.kilncl.samples.picture.Picture;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each sample agrees with plain Java on the best device and on the JVM, and makes what it says. */
class SamplesTest {
  private static final int RED = 0xFFFF0000;
  private static final int GREEN = 0xFF00FF00;
  private static final int BLUE = 0xFF0000FF;
  private static final Progress QUIET =
      new Progress(new PrintStream(OutputStream.nullOutputStream()), false, () -> 0);

  private static DeviceContext best;
  private static DeviceContext jvm;

  @BeforeAll
  static void open() {
    best = DeviceContext.open();
    jvm = DeviceContext.open(Device.jvm());
    assertWithMessage("OpenCL devices, such as PoCL's").that(Device.all()).isNotEmpty();
  }

  @AfterAll
  static void close() {
    best.close();
    jvm.close();
  }

  @Test
  void theMandelbrotIsColourful() {
    int[] pixels = pixels(new MandelbrotTrial(new Rows(48, 27, 1), 2));
    assertThat(Arrays.stream(pixels).distinct().count()).isGreaterThan(300);
  }

  @Test
  void theStarsMove() {
    List<byte[]> frames = ((Animation) checked(new NBodyTrial(200, 64, 36, 5, 5))).frames();
    assertThat(frames).hasSize(5);
    assertThat(frames.get(4)).isNotEqualTo(frames.get(0));
  }

  @Test
  void thePathTracerShowsARedBallOnTheLeft() {
    int pixel = pixels(new PathTracerTrial(new Rows(48, 27, 1), 3))[11 * 48 + 9];
    assertThat(pixel >> 16 & 0xFF).isGreaterThan(2 * (pixel & 0xFF));
  }

  @Test
  void samplesThatTakeAPictureAgreeOnNoise() {
    var noise = new Picture(37, 23, new Random(1).ints(37 * 23).toArray());
    assertThat(pixels(new PipelineTrial(noise))).isNotEqualTo(noise.pixels());
    int[] poster = pixels(new KMeansTrial(noise, 5));
    assertThat(Arrays.stream(poster).map(argb -> argb & 0xFFFFFF).distinct().count()).isEqualTo(5);
    assertThat(pixels(new SortTrial(noise)))
        .asList()
        .containsExactlyElementsIn(Arrays.stream(noise.pixels()).boxed().toList());
  }

  @Test
  void onePixelStaysAsItIs() {
    for (int pixel : new int[] {0x80FFFFFF, 0}) {
      Picture dot = row(pixel);
      for (Trial trial :
          List.of(new PipelineTrial(dot), new KMeansTrial(dot, 3), new SortTrial(dot))) {
        assertThat(pixels(trial)).isEqualTo(new int[] {pixel});
      }
    }
  }

  @Test
  void inkMarksAnEdgeAndNothingElse() {
    int[] halves = IntStream.range(0, 20).map(x -> x < 10 ? 0xFFFFFFFF : BLUE).toArray();
    int[] drawn = pixels(new PipelineTrial(row(halves)));
    assertThat(drawn[0]).isEqualTo(0xFFFFFFFF);
    assertThat(drawn[10] & 0xFF).isLessThan(60);
    assertThat(drawn[19] & 0xFF).isEqualTo(255);
  }

  @Test
  void aTransparentPixelLendsNoColour() {
    int hiddenGreen = GREEN & 0xFFFFFF;
    assertThat(pixels(new PipelineTrial(row(RED, hiddenGreen))))
        .isEqualTo(pixels(new PipelineTrial(row(RED, 0))));
    assertThat(pixels(new KMeansTrial(row(RED, hiddenGreen), 1)))
        .isEqualTo(new int[] {RED, RED & 0xFFFFFF});
  }

  @Test
  void kMeansFindsTheMeanOfEachCluster() {
    assertThat(pixels(new KMeansTrial(row(0xFFF00000, 0xFF000080, 0xFFE01000, 0xFF000090), 2)))
        .isEqualTo(new int[] {0xFFE80800, 0xFF000088, 0xFFE80800, 0xFF000088});
  }

  @Test
  void hueRisesToTheRightAndBrightnessToTheTop() {
    int darkRed = 0xFF800000;
    int darkBlue = 0xFF000080;
    int darkGreen = 0xFF008000;
    var mixed = new Picture(3, 2, new int[] {darkBlue, GREEN, darkRed, BLUE, RED, darkGreen});
    assertThat(pixels(new SortTrial(mixed)))
        .isEqualTo(new int[] {RED, GREEN, BLUE, darkRed, darkGreen, darkBlue});
  }

  @Test
  @Tag("heavy")
  void theSizeSuitsTheDevice() {
    assertThat(Speed.suitableSize(jvm)).isEqualTo(Size.SMALL);
    assertThat(Speed.suitableSize(best) == Size.SMALL).isEqualTo(!best.device().isGpu());
    assertThat(Speed.stepsPerSecond(best, 64)).isFinite();
  }

  private static Picture row(int... pixels) {
    return new Picture(pixels.length, 1, pixels);
  }

  private static int[] pixels(Trial trial) {
    return ((Picture) checked(trial)).pixels();
  }

  private static Artwork checked(Trial trial) {
    assertWithMessage("agrees on the JVM").that(trial.run(jvm, QUIET).agrees()).isTrue();
    Outcome outcome = trial.run(best, QUIET);
    assertWithMessage("agrees on %s", best.device()).that(outcome.agrees()).isTrue();
    return outcome.kiln().value();
  }
}
