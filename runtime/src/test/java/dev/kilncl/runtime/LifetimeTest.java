package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LifetimeTest {
  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void memoryLivesUntilItsLastHandleCloses(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceInts array = context.upload(new int[] {1, 2, 3});
      DeviceInts slice = array.slice(1, 3);
      array.close();
      array.close();
      assertThrows(IllegalStateException.class, array::download);
      assertThrows(IllegalStateException.class, array::retain);
      assertThat(slice.download()).isEqualTo(new int[] {2, 3});
      slice.close();
      assertThat(context.stats().deviceBytes()).isEqualTo(0);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aContextLivesUntilItsLastHandleClosesAndTakesItsArraysAlong(Device device) {
    DeviceContext context = DeviceContext.open(device);
    DeviceContext retained = context.retain();
    FixtureLauncher kernels = new FixtureLauncher(context);
    DeviceInts array = context.ints(2);
    context.close();
    context.close();
    assertThrows(IllegalStateException.class, () -> context.ints(1));
    assertThrows(IllegalStateException.class, () -> kernels.series(1));
    assertThrows(IllegalStateException.class, context::retain);
    new FixtureLauncher(retained).increment(2, array, array);
    assertThat(array.get(1)).isEqualTo(1);
    retained.close();
    assertThrows(IllegalStateException.class, array::download);
    array.close();
    assertThat(retained.stats().liveHandles()).isEqualTo(0);
    assertThat(retained.stats().deviceBytes()).isEqualTo(0);
  }

  @Test
  void nothingLeaksWhicheverDriverCallFails() {
    WatchedDriver driver = new WatchedDriver(TestDevices.asDiscreteGpu(true));
    int successes = 0;
    do {
      driver.failAfter(successes++);
      boolean threw = false;
      try (DeviceContext context = DeviceContext.open(driver.device())) {
        FixtureLauncher kernels = new FixtureLauncher(context);
        try {
          kernels.divide(1, new int[] {1}, new int[1]);
          kernels.sum(1, context.ints(1).retain());
        } catch (KilnException e) {
          threw = true;
          assertThat(kernels.sum(2, new int[] {1, 2})).isEqualTo(3);
        }
      } catch (KilnException e) {
        threw = true;
      }
      assertWithMessage("failure of call %s is reported", successes)
          .that(threw)
          .isEqualTo(driver.hasFailed());
      assertWithMessage("handles after call %s failed", successes)
          .that(driver.liveHandles())
          .isEqualTo(0);
    } while (driver.hasFailed());
    assertThat(successes).isGreaterThan(30);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingDuringOtherThreadsLaunchesIsSafe(boolean closeContext) throws Exception {
    WatchedDriver driver = new WatchedDriver();
    DeviceContext context = DeviceContext.open(driver.device());
    FixtureLauncher kernels = new FixtureLauncher(context);
    DeviceInts array = context.ints(1000);
    AtomicInteger launches = new AtomicInteger();
    TestDevices.inParallel(
        4,
        thread ->
            assertThrows(
                IllegalStateException.class,
                () -> {
                  while (true) {
                    assertThat(kernels.sum(1000, array)).isEqualTo(0);
                    if (launches.incrementAndGet() == 50) {
                      (closeContext ? context : array).close();
                    }
                  }
                }));
    assertThat(context.stats().deviceBytes()).isEqualTo(0);
    context.close();
    assertThat(driver.liveHandles()).isEqualTo(0);
  }

  @Test
  void droppedHandlesAreCleanedButAnArrayKeepsItsContext() throws Exception {
    WatchedDriver driver = new WatchedDriver();
    AtomicReference<DeviceInts> kept = new AtomicReference<>(dropAllButOneArray(driver));
    collectUntil(() -> kept.get().context.backend.arena().liveCount() == 1);
    assertThat(kept.getAndSet(null).get(0)).isEqualTo(0);
    collectUntil(() -> driver.liveHandles() == 0);
  }

  private static DeviceInts dropAllButOneArray(WatchedDriver driver) {
    DeviceContext context = DeviceContext.open(driver.device());
    context.ints(1);
    context.newQueue();
    return context.ints(1);
  }

  private static void collectUntil(BooleanSupplier condition) throws InterruptedException {
    for (int attempt = 0; attempt < 600 && !condition.getAsBoolean(); attempt++) {
      System.gc();
      Thread.sleep(20);
    }
    assertThat(condition.getAsBoolean()).isTrue();
  }
}
