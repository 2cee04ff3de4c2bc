package dev.kilncl.samples;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.DeviceContext;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SamplesTest {
  @Test
  void everySampleAgreesWithJavaOnTheBestDevice() {
    var drawing = new Picture(97, 61);
    try (var context = DeviceContext.open()) {
      var comparisons = new Comparisons(context);
      assertThat(comparisons.saxpy(10_007).agrees()).isTrue();
      assertThat(comparisons.dot(10_007).agrees()).isTrue();
      assertThat(comparisons.mandelbrot(drawing).agrees()).isTrue();
      assertThat(comparisons.blur(drawing, new Picture(97, 61)).agrees()).isTrue();
    }
    assertThat(Arrays.stream(drawing.pixels).distinct().count()).isGreaterThan(20);
  }

  @Test
  void blurringOnePixelKeepsIt() {
    assertThat(blurRow(0x80C04020)).isEqualTo(new int[] {0x80C04020});
  }

  @Test
  void aTransparentPixelLendsNoColour() {
    int[] blurred = blurRow(0xFFFF0000, 0x0000FF00);
    assertThat(blurred[0] & 0xFFFFFF).isEqualTo(0xFF0000);
    assertThat(blurred[1] & 0xFFFFFF).isEqualTo(0xFF0000);
    assertThat(blurred[0] >>> 24).isGreaterThan(blurred[1] >>> 24);
  }

  private static int[] blurRow(int... row) {
    int[] out = new int[row.length];
    try (var context = DeviceContext.open()) {
      BlurLauncher.on(context).blur(1, row.length, row.length, 1, row, out);
    }
    return out;
  }
}
