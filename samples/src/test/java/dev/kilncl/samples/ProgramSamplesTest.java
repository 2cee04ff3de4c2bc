package dev.kilncl.samples;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Float4;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceValue;
import dev.kilncl.samples.ConjugateGradient.Matrix;
import dev.kilncl.samples.Transformer.Cache;
import dev.kilncl.samples.Transformer.Model;
import dev.kilncl.samples.Transformer.Shape;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each sample that is a program gives on a device what its method gives. */
@Tag("heavy")
final class ProgramSamplesTest {
  private final DeviceContext context = DeviceContext.open();

  @AfterEach
  void close() {
    try (context) {
      assertThat(context.device().isOpenCl()).isTrue();
    }
  }

  @Test
  void theConjugateGradientConverges() {
    Matrix a = Matrix.poisson(20);
    double[] b = new SplittableRandom(1).doubles(400).toArray();
    double[] expected = new double[b.length];
    double[] x = new double[b.length];

    int rounds = ConjugateGradientLauncher.on(context).solve(a, b, x, 1e-9, 500);

    assertThat(rounds).isWithin(1).of(ConjugateGradient.solve(a, b, expected, 1e-9, 500));
    assertThat(x).usingTolerance(1e-8).containsExactly(expected).inOrder();
    assertThat(a.times(123, x)).isWithin(1e-9).of(b[123]);
  }

  @Test
  void theTransformerDecodesAText() {
    Model weights = Model.random(Shape.SMALL, 1);
    Cache inJava = Cache.empty(Shape.SMALL);
    float[] expected = new float[Shape.SMALL.vocabulary()];
    DeviceValue<Model> model = context.uploadValue(weights);
    DeviceValue<Cache> cache = context.uploadValue(inJava);
    DeviceFloats logits = context.floats(expected.length);

    for (int position = 0; position < 5; position++) {
      int token = 37 * position;
      int next = TransformerLauncher.on(context).decode(model, cache, token, position, logits);

      assertThat(next).isEqualTo(Transformer.decode(weights, inJava, token, position, expected));
      assertThat(logits.download()).usingTolerance(1e-3).containsExactly(expected).inOrder();
    }
  }

  @Test
  void theDarkroomNeedsOneUploadOneDownloadAndNoOtherMemory() {
    int[] pixels = new SplittableRandom(1).ints(300 * 200).toArray();
    int[] expected = new int[pixels.length];
    int[] developed = new int[pixels.length];
    var gain = new Float4(1.5f, 1.2f, 1, 1);
    Darkroom.develop(pixels, 300, gain, expected);

    DarkroomLauncher.on(context).develop(pixels, 300, gain, developed);

    long bytes = (long) Integer.BYTES * pixels.length;
    assertThat(developed).isEqualTo(expected);
    assertThat(context.stats().bytesUploaded()).isEqualTo(bytes);
    assertThat(context.stats().bytesDownloaded()).isEqualTo(bytes);
    assertThat(context.stats().pooledBytes()).isLessThan(3 * bytes);
  }
}
