package dev.kilncl.benchmarks.algorithms;

import dev.kilncl.algorithms.Algorithms;
import dev.kilncl.algorithms.Product;
import dev.kilncl.benchmarks.algorithms.Job.Trial;
import dev.kilncl.kernel.Halves;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceShorts;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Products of floats, halves and doubles. The sizes are m, n, k and the batches, and {@code -ta} or
 * {@code -tb} in the name transposes a factor.
 */
final class ProductTrials {
  private static final int SAMPLES = 500;

  private ProductTrials() {}

  static Trial of(Job job, DeviceContext scope) {
    Product product = Product.of(job.size(0), job.size(1), job.size(2)).batches(job.size(3));
    product = job.work().contains("-ta") ? product.transposeA() : product;
    Product p = job.work().contains("-tb") ? product.transposeB() : product;
    float[] a = Inputs.fractions(job.size(0) * job.size(2) * job.size(3));
    float[] b = Inputs.fractions(job.size(1) * job.size(2) * job.size(3));
    int length = job.size(0) * job.size(1) * job.size(3);
    Algorithms on = Algorithms.on(scope);
    if (job.work().startsWith("d")) {
      DeviceDoubles left = scope.upload(widened(a));
      DeviceDoubles right = scope.upload(widened(b));
      DeviceDoubles c = scope.doubles(length);
      return new Trial(
          () -> on.matmul(p, left, right, c), () -> isRight(job, a, b, c.download(), 0));
    }
    DeviceFloats c = scope.floats(length);
    BooleanSupplier isRight = () -> isRight(job, a, b, widened(c.download()), 1e-4);
    if (job.work().startsWith("h")) {
      DeviceShorts left = scope.upload(roundToHalves(a));
      DeviceShorts right = scope.upload(roundToHalves(b));
      return new Trial(() -> on.matmul(p, left, right, c), isRight);
    }
    DeviceFloats left = scope.upload(a);
    DeviceFloats right = scope.upload(b);
    return new Trial(() -> on.matmul(p, left, right, c), isRight);
  }

  private static double[] widened(float[] values) {
    return IntStream.range(0, values.length).parallel().mapToDouble(i -> values[i]).toArray();
  }

  /** Rounds the floats too. */
  private static short[] roundToHalves(float[] values) {
    short[] halves = new short[values.length];
    for (int i = 0; i < halves.length; i++) {
      halves[i] = Halves.fromFloat(values[i]);
      values[i] = Halves.toFloat(halves[i]);
    }
    return halves;
  }

  private static boolean isRight(Job job, float[] a, float[] b, double[] c, double error) {
    int m = job.size(0);
    int n = job.size(1);
    int depth = job.size(2);
    boolean turnsA = job.work().contains("-ta");
    boolean turnsB = job.work().contains("-tb");
    return Inputs.holdsForSome(
        SAMPLES,
        c.length,
        i -> {
          int batch = i / n / m;
          int row = i / n % m;
          double sum = 0;
          for (int k = 0; k < depth; k++) {
            sum +=
                (double) a[batch * m * depth + (turnsA ? k * m + row : row * depth + k)]
                    * b[batch * n * depth + (turnsB ? i % n * depth + k : k * n + i % n)];
          }
          return Math.abs(c[i] - sum) <= error * sum;
        });
  }
}
