package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Range;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Launches that come again find their arguments set already. */
class RepeatedLaunchTest {
  private static final int LAYERS = 20;

  private final WatchedDriver driver = new WatchedDriver();

  private int argumentsSet() {
    return driver.calls("setScalar") + driver.calls("setBuffer");
  }

  private static List<DeviceFloats> arrays(DeviceContext context) {
    return IntStream.range(0, LAYERS)
        .mapToObj(layer -> context.upload(new float[] {layer, 1}))
        .toList();
  }

  @Test
  void aChainSetsNoArgumentsAfterItsFirstRounds() {
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      List<DeviceFloats> weights = arrays(context);
      DeviceFloats sum = context.floats(2);
      int before = 0;
      for (int round = 0; round < 8; round++) {
        before = round == 5 ? argumentsSet() : before;
        for (DeviceFloats each : weights) {
          kernels.saxpy(2, 1, each, sum);
          kernels.saxpy(1, 2, each, sum);
        }
      }
      assertThat(argumentsSet()).isEqualTo(before);
      assertThat(sum.download()).isEqualTo(new float[] {8 * 3 * 190, 8 * LAYERS});
    }
    driver.assertBalanced();
  }

  @Test
  void aScalarThatKeepsChangingIsAllThatIsSet() {
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      List<DeviceFloats> weights = arrays(context);
      DeviceFloats sum = context.floats(2);
      int before = 0;
      for (int round = 0; round < 30; round++) {
        before = round == 10 ? argumentsSet() : before;
        for (DeviceFloats each : weights) {
          kernels.saxpy(2, round, each, sum);
        }
      }
      assertThat(argumentsSet() - before).isEqualTo(20 * LAYERS);
      assertThat(driver.calls("createKernel")).isAtMost(2 * LAYERS);
      assertThat(sum.get(1)).isEqualTo(435f * LAYERS);
    }
  }

  @Test
  void kernelObjectsAreBounded() {
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceFloats one = context.upload(new float[] {1});
      DeviceFloats sum = context.floats(1);
      for (int factor = 0; factor < 4500; factor++) {
        for (int round = 0; round < 2; round++) {
          kernels.saxpy(1, factor, one, sum);
          kernels.saxpy(1, 1 - factor, one, sum);
        }
      }
      assertThat(sum.get(0)).isEqualTo(9000f);
      assertThat(driver.calls("createKernel")).isIn(Range.closed(4000, 4100));
    }
    driver.assertBalanced();
  }

  @Test
  void thoseOfClosedArraysServeAgain() {
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      for (int round = 0; round < 200; round++) {
        try (DeviceContext scope = context.scope()) {
          DeviceInts a = scope.upload(new int[] {round});
          DeviceInts b = scope.ints(1);
          for (int step = 0; step < 4; step++) {
            kernels.increment(1, a, b);
            kernels.increment(1, b, a);
          }
          assertThat(a.get(0)).isEqualTo(round + 8);
        }
      }
      assertThat(driver.calls("createKernel")).isAtMost(4);
    }
  }

  @Test
  void makingThemDoesNotWaitForAKernelThatRuns() {
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      List<DeviceFloats> weights = arrays(context);
      DeviceFloats sum = context.floats(2);
      kernels.saxpy(2, 0, weights.get(0), sum);
      try (Holding holding = new Holding(context, null)) {
        int before = driver.calls("createKernel");
        for (int round = 0; round < 3; round++) {
          weights.forEach(each -> kernels.saxpy(2, 1, each, sum));
        }
        assertThat(driver.calls("createKernel")).isGreaterThan(before);
        holding.release();
      }
      assertThat(sum.get(1)).isEqualTo(3f * LAYERS);
    }
  }
}
