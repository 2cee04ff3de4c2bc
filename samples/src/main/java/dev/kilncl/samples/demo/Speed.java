package dev.kilncl.samples.demo;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;

/** Measures a GPU, since nothing that drivers report tells a weak one from a strong one. */
final class Speed {
  private static final int ITEMS = 1 << 22;
  private static final int STEPS = 1024;
  private static final double STRONG_STEPS_PER_SECOND = 6e12;

  private Speed() {}

  static Size suitableSize(DeviceContext context) {
    if (!context.device().isGpu()) {
      return Size.SMALL;
    }
    return stepsPerSecond(context, ITEMS) < STRONG_STEPS_PER_SECOND ? Size.MEDIUM : Size.LARGE;
  }

  static double stepsPerSecond(DeviceContext context, int items) {
    var kernels = SpeedLauncher.on(context);
    return (double) items * STEPS / Timed.best(() -> kernels.spin(items)).seconds();
  }

  @Kernel(reduce = Reduction.MAX)
  static float spin(@Index int i) {
    float x = 1f / (i + 2);
    for (int step = 0; step < STEPS; step++) {
      x = Math.fma(x, x, -1.5f);
    }
    return x;
  }
}
