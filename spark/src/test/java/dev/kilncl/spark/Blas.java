package dev.kilncl.spark;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;

/** The example of {@code docs/spark.md}. */
final class Blas {
  private Blas() {}

  @Kernel(reduce = Reduction.SUM)
  static float dot(@Index int i, float[] x, float[] y) {
    return x[i] * y[i];
  }

  static List<Float> squares(JavaRDD<float[]> vectors) {
    JavaRDD<Float> squares =
        vectors.mapPartitions(
            partition -> {
              String gpu = TaskContext.get().resourcesJMap().get("gpu").addresses()[0];
              try (var context = DeviceContext.shared(Device.forAddress(gpu))) {
                var blas = BlasLauncher.on(context);
                List<Float> results = new ArrayList<>();
                partition.forEachRemaining(x -> results.add(blas.dot(x.length, x, x)));
                return results.iterator();
              }
            });
    return squares.collect();
  }
}
