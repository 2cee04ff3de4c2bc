package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildCases.Case;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Arrays are dropped where the heap is so large that the collector has no reason to run. */
final class DroppingCases {
  private static final long MEMORY =
      TestDevices.FULL_SIZE ? TestDevices.driver().info().memoryBytes() : 64 << 20;
  private static final long TOTAL =
      TestDevices.FULL_SIZE ? Math.max(40L << 30, 2 * MEMORY) : 4 * MEMORY;
  private static final int LENGTH = (int) Math.min(MEMORY / 128 / Integer.BYTES, 64 << 20);

  private DroppingCases() {}

  @Case
  static void inOneContext() {
    drop(1);
  }

  @Case
  static void inThreeContexts() {
    drop(3);
  }

  @Case
  static void afterTheDeviceWasNearlyFull() {
    int memory = 64 << 20;
    int length = memory / 64 / Integer.BYTES;
    WatchedDriver driver = WatchedDriver.thrifty(TestDevices.treatments(memory).get(0));
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      Stream.generate(() -> context.ints(length)).limit(52).toList().forEach(DeviceArray::close);
      for (int i = 0; i < 200; i++) {
        context.ints(length);
        assertThat(context.stats().deviceBytes()).isLessThan(memory / 2);
      }
    }
  }

  /** A CPU's memory is the machine's, so only a GPU is filled to its real brim. */
  @Case
  static void whenTheDeviceIsFull() {
    long memory = TestDevices.driver().info().discrete() ? MEMORY : 64 << 20;
    WatchedDriver driver = WatchedDriver.thrifty(TestDevices.treatments(memory).get(0));
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      int count = Exhaustion.survive(context, memory / 32 / 1024 * 1024);
      System.out.println(count + " of 32 parts of " + (memory >> 20) + " MiB fitted");
      assertThat(count).isGreaterThan(16);
    }
    driver.assertBalanced();
  }

  private static void drop(int contextCount) {
    for (DeviceInfo info : TestDevices.treatments(MEMORY)) {
      WatchedDriver driver = WatchedDriver.thrifty(info);
      Device device = driver.device();
      List<DeviceContext> contexts = new ArrayList<>();
      for (int i = 0; i < contextCount; i++) {
        contexts.add(DeviceContext.open(device));
      }
      for (int i = 0; (long) i * LENGTH * Integer.BYTES < TOTAL; i++) {
        DeviceContext context = contexts.get(i % contextCount);
        // Sizes vary, so that the pool cannot always serve.
        DeviceInts array = context.ints(LENGTH + i % 5 * (LENGTH / 4));
        new FixtureLauncher(context).increment(1024, array, array);
      }
      contexts.forEach(DeviceContext::close);
      System.out.printf(
          "Dropping over %d MiB in %d contexts peaked at %d of %d MiB on %s%n",
          TOTAL >> 20, contextCount, driver.peakBytes() >> 20, MEMORY >> 20, info.name());
      assertThat(driver.peakBytes()).isLessThan(MEMORY / 2);
      driver.assertBalanced();
    }
  }
}
