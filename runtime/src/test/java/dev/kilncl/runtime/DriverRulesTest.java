package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.driver.Traits;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Kiln keeps the rules of OpenCL that the drivers at hand do not enforce. */
class DriverRulesTest {
  /** Enough indices for an overlapped launch. */
  private static final int LARGE = (4 << 20) + 3;

  private final WatchedDriver driver =
      WatchedDriver.thrifty(TestDevices.asDiscreteGpu(true)).with(new Traits(false, false, false));
  private final BufferRule rule = new BufferRule(driver);
  private final Device device = TestDevices.through(rule);

  @Test
  void aLargeLaunchOnJavaArrays() {
    float[] x = new float[LARGE];
    Arrays.fill(x, 3);
    float[] y = new float[LARGE];
    try (DeviceContext context = DeviceContext.open(device)) {
      new FixtureLauncher(context).saxpy(LARGE, 1, x, y);
      assertThat(rule.unsynchronizedReads()).isEqualTo(0);
    }
    assertThat(Arrays.mismatch(x, y)).isEqualTo(-1);
    assertThat(rule.breaches()).isEmpty();
  }

  @Test
  void disjointSlicesOnSeveralQueues() {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceQueue queue = context.newQueue();
        DeviceInts array = context.ints(3 << 20)) {
      DeviceInts first = array.slice(0, 1 << 20);
      DeviceInts second = array.slice(1 << 20, 2 << 20);
      for (int round = 0; round < 5; round++) {
        new FixtureLauncher(context).increment(first.length(), first, first);
        new FixtureLauncher(queue).increment(second.length(), second, second);
        array.set(2 << 20, round);
      }
      assertThat(first.get(0) + second.get(0) + array.get(2 << 20)).isEqualTo(14);
      assertThat(rule.unsynchronizedReads()).isEqualTo(0);
    }
    assertThat(rule.breaches()).isEmpty();
  }

  @Test
  void faultRecordsThatAreReadWhileTheirQueueGoesOn() {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts ones = context.ints(LARGE);
      ones.fill(1);
      DeviceInts busy = context.ints(LARGE);
      for (int round = 0; round < 3; round++) {
        DeviceInts zero = context.ints(1);
        kernels.divide(1, zero, zero);
        // Another kernel, so that the end of the first can be seen on its own.
        kernels.increment(1, ones, busy);
        for (int i = 0; i < 10; i++) {
          kernels.divide(LARGE, ones, busy);
        }
        assertThrows(ArithmeticException.class, zero::download);
      }
    }
    assertThat(rule.breaches()).isEmpty();
    driver.assertBalanced();
  }

  @Test
  void aDriverThatBlocksIsNeverAskedAboutARunningKernel() {
    WatchedDriver blocking = new WatchedDriver().with(new Traits(false, true, true));
    Set<Object> kernels = ConcurrentHashMap.newKeySet();
    AtomicBoolean isRunning = new AtomicBoolean();
    Device strict =
        TestDevices.through(
            (proxy, method, arguments) -> {
              Object result = blocking.invoke(proxy, method, arguments);
              if (method.getName().equals("launch") && result != null) {
                kernels.add(result);
              } else if (method.getName().equals("status") && kernels.contains(arguments[1])) {
                isRunning.compareAndSet(false, (Integer) result > 0);
              }
              return result;
            });
    try (DeviceContext context = DeviceContext.open(strict);
        Holding holding = new Holding(context, null)) {
      assertThrows(KilnTimeoutException.class, () -> context.finish(Duration.ofMillis(20)));
      holding.release();
      assertThat(holding.held.get(0)).isEqualTo(Holding.RESULT);
    }
    assertThat(isRunning.get()).isFalse();
    blocking.assertBalanced();
  }
}
