package dev.kilncl.benchmarks.algorithms;

import dev.kilncl.algorithms.Algorithms;
import dev.kilncl.benchmarks.algorithms.Job.Trial;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import java.util.stream.IntStream;

/** Transforms of floats. The sizes are the runs and their length, or the rows and the columns. */
final class TransformTrials {
  private static final int SAMPLES = 16;

  private TransformTrials() {}

  static Trial of(Job job, DeviceContext scope) {
    int runs = job.size(0);
    int n = job.size(1);
    Algorithms on = Algorithms.on(scope);
    if (job.work().equals("realFft")) {
      float[] signal = Inputs.fractions(runs * n);
      DeviceFloats in = scope.upload(signal);
      int kept = n / 2 + 1;
      DeviceFloats out = scope.floats(2 * runs * kept);
      return new Trial(
          () -> on.realFft(n, in, out),
          () -> {
            float[] found = out.download();
            return Inputs.holdsForSome(
                SAMPLES,
                runs * kept,
                i -> isClose(found, i, n, line(signal, 1, i / kept, n, i % kept)[0]));
          });
    }
    float[] signal = Inputs.fractions(2 * runs * n);
    DeviceFloats in = scope.upload(signal);
    DeviceFloats data = scope.floats(signal.length);
    if (job.work().equals("fft")) {
      return new Trial(
          () -> data.copyFrom(in),
          () -> on.fft(n, data),
          () -> {
            float[] found = data.download();
            return Inputs.holdsForSome(
                SAMPLES, runs * n, i -> isClose(found, i, n, line(signal, 2, i / n, n, i % n)[0]));
          });
    }
    return new Trial(
        () -> data.copyFrom(in),
        () -> on.fft(runs, n, data),
        () -> {
          float[] found = data.download();
          return Inputs.holdsForSome(
              1,
              runs * n - 1,
              before -> {
                int i = runs * n - 2 - before;
                double real =
                    IntStream.range(0, runs)
                        .parallel()
                        .mapToDouble(
                            row ->
                                turned(line(signal, 2, row, n, i % n), (long) row * (i / n), runs)[
                                    0])
                        .sum();
                return isClose(found, i, runs * n, real);
              });
        });
  }

  private static boolean isClose(float[] found, int point, int terms, double real) {
    return Math.abs(found[2 * point] - real) <= 1e-4 * (Math.sqrt(terms) + Math.abs(real));
  }

  /** One number of a run's spectrum, by the definition. A point has one part or two. */
  private static double[] line(float[] signal, int parts, int run, int n, int k) {
    double[] sum = new double[2];
    for (int j = 0; j < n; j++) {
      int at = parts * (run * n + j);
      double[] term =
          turned(new double[] {signal[at], parts == 2 ? signal[at + 1] : 0}, (long) j * k, n);
      sum[0] += term[0];
      sum[1] += term[1];
    }
    return sum;
  }

  private static double[] turned(double[] z, long part, int whole) {
    double angle = -2 * Math.PI * (double) (part % whole) / whole;
    double cos = Math.cos(angle);
    double sin = Math.sin(angle);
    return new double[] {z[0] * cos - z[1] * sin, z[0] * sin + z[1] * cos};
  }
}
