package demo;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.kilncl.algorithms.Philox;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;
import library.Scale;
import org.junit.jupiter.api.Test;

class ScaleTest {
  @Kernel(reduce = Reduction.SUM)
  static int sum(@Index int i) {
    return Offset.apply(Scale.apply(Philox.ints(1, 2, i).x()));
  }

  @Test
  void kernelOfATestCallsTheMainCode() {
    try (var context = DeviceContext.open()) {
      assertEquals(sum(0) + sum(1), ScaleTestLauncher.on(context).sum(2));
    }
  }
}
