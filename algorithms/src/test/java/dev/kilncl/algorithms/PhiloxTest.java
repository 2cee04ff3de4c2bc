package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Double2;
import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Int2;
import dev.kilncl.kernel.Int4;
import dev.kilncl.kernel.Kernel;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag(Rig.EVERY_DRIVER)
class PhiloxTest {
  /**
   * The known answers that the authors publish with their Random123 library: counter, key, result.
   */
  private static final String VECTORS =
      """
      00000000 00000000 00000000 00000000 00000000 00000000 6627e8d5 e169c58d bc57ac4c 9b00dbd8
      ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 408f276d 41c83b0e a20bc7c6 6d5451fd
      243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0 d16cfe09 94fdcceb 5001e420 24126ea1
      """;

  @Kernel
  static void answer(@Index int row, int[] words) {
    Philox.generate(Int4.load(words, 10 * row), Int2.load(words, 10 * row + 4))
        .store(words, 10 * row + 6);
  }

  @Kernel
  static void draw(@Index int i, long seed, float[] floats, float[] gaussians) {
    Philox.floats(seed, i, 0).store(floats, 4 * i);
    Philox.gaussians(seed, i, 2).store(gaussians, 4 * i);
  }

  @Kernel
  static void drawDoubles(@Index int i, long seed, double[] doubles) {
    Philox.doubles(seed, i, 1).store(doubles, 2 * i);
  }

  @ParameterizedTest
  @EnumSource(names = {"CORES", "JVM"})
  void givesThePublishedAnswers(Rig rig) {
    int[] expected =
        Stream.of(VECTORS.split("\\s"))
            .mapToInt(word -> Integer.parseUnsignedInt(word, 16))
            .toArray();
    int[] words =
        IntStream.range(0, expected.length).map(i -> i % 10 < 6 ? expected[i] : 0).toArray();
    PhiloxTestLauncher.on(rig.context()).answer(3, words);
    assertThat(words).isEqualTo(expected);
  }

  @Test
  void seedsStreamsAndIndicesKeepTheirMeaning() {
    assertThat(Philox.ints(0x299f31d0a4093822L, 0x0370734413198a2eL, 0x85a308d3243f6a88L))
        .isEqualTo(new Int4(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
    assertThat(Philox.floats(0, 0, 0).y()).isEqualTo(0xe169c5 * 0x1p-24f);
    assertThat(Philox.doubles(0, 0, 0).x()).isEqualTo((0xe169c58d6627e8d5L >>> 11) * 0x1p-53);
  }

  @Test
  void aDeviceDrawsWhatTheJvmDoes() {
    int n = 2000;
    float[] floats = new float[4 * n];
    double[] doubles = new double[2 * n];
    float[] gaussians = new float[4 * n];
    PhiloxTestLauncher.on(Rig.CORES.context()).draw(n, 42, floats, gaussians);
    for (int i = 0; i < n; i++) {
      assertThat(Float4.load(floats, 4 * i)).isEqualTo(Philox.floats(42, i, 0));
      assertThat(gaussians[4 * i + 3]).isWithin(1e-5f).of(Philox.gaussians(42, i, 2).w());
    }
    Refusals.onDoubles(
        Rig.CORES,
        () -> {
          PhiloxTestLauncher.on(Rig.CORES.context()).drawDoubles(n, 42, doubles);
          for (int i = 0; i < n; i++) {
            assertThat(Double2.load(doubles, 2 * i)).isEqualTo(Philox.doubles(42, i, 1));
          }
          assertThat(DoubleStream.of(doubles).average().orElseThrow()).isWithin(0.02).of(0.5);
        });
    assertThat(DoubleStream.of(Data.doubles(gaussians)).average().orElseThrow())
        .isWithin(0.05)
        .of(0);
    assertThat(DoubleStream.of(Data.doubles(gaussians)).map(v -> v * v).average().orElseThrow())
        .isWithin(0.07)
        .of(1);
  }
}
