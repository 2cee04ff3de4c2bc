package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

@Tag(Rig.EVERY_DRIVER)
class FftTest {
  @OnEachRig
  void transformsMatchTheDefinitionAndUndoEachOther(Rig rig) {
    for (int n :
        rig.isSimulated() ? new int[] {2, 32} : new int[] {1, 2, 4, 8, 64, 512, 1024, 2048, 4096}) {
      for (int batch : new int[] {0, 3}) {
        double[] signal = Data.whole(2 * n * batch);
        double[] spectrum = byDefinition(n, signal);
        try (DeviceFloats floats = rig.context().upload(Data.floats(signal));
            DeviceDoubles doubles = rig.context().upload(signal)) {
          rig.algorithms().fft(n, floats);
          assertClose(Data.doubles(floats.download()), spectrum, 1e-6);
          rig.algorithms().inverseFft(n, floats);
          assertClose(Data.doubles(floats.download()), signal, 1e-6);
          Refusals.onDoubles(
              rig,
              () -> {
                rig.algorithms().fft(n, doubles);
                assertClose(doubles.download(), spectrum, 1e-14);
                rig.algorithms().inverseFft(n, doubles);
                assertClose(doubles.download(), signal, 1e-14);
              });
        }
      }
    }
  }

  private static double[] byDefinition(int n, double[] signal) {
    double[] cos = IntStream.range(0, n).mapToDouble(i -> Math.cos(-2 * Math.PI * i / n)).toArray();
    double[] sin = IntStream.range(0, n).mapToDouble(i -> Math.sin(-2 * Math.PI * i / n)).toArray();
    double[] spectrum = new double[signal.length];
    for (int out = 0; out < signal.length / 2; out++) {
      for (int j = 0; j < n; j++) {
        int in = 2 * (out / n * n + j);
        int turn = out * j & (n - 1);
        spectrum[2 * out] += signal[in] * cos[turn] - signal[in + 1] * sin[turn];
        spectrum[2 * out + 1] += signal[in] * sin[turn] + signal[in + 1] * cos[turn];
      }
    }
    return spectrum;
  }

  /** Compares by the root of the mean square. */
  private static void assertClose(double[] actual, double[] expected, double relative) {
    double error =
        IntStream.range(0, expected.length)
            .mapToDouble(i -> Math.pow(actual[i] - expected[i], 2))
            .sum();
    double size = DoubleStream.of(expected).map(v -> v * v).sum();
    assertWithMessage("the error of %s numbers", expected.length)
        .that(Math.sqrt(error))
        .isAtMost(relative * Math.sqrt(size));
  }
}
