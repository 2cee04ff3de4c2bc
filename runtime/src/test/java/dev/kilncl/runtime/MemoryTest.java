package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Device memory is reclaimed, pooled within bounds, and runs out with a clear exception. */
class MemoryTest {
  private static final int MIB = 1 << 20;
  private static final int MEMORY = 32 * MIB;

  @TempDir private Path folder;

  static List<DeviceInfo> small() {
    return TestDevices.treatments(MEMORY);
  }

  @TestFactory
  List<DynamicTest> besideALargeIdleHeap() throws Exception {
    String heap = TestDevices.FULL_SIZE ? "8g" : "1g";
    return ChildCases.run(folder, DroppingCases.class, "-Xms" + heap, "-Xmx" + heap);
  }

  @TestFactory
  List<DynamicTest> onTheJvmDevice() throws Exception {
    return ChildCases.run(folder, HeapCases.class, "-Xms128m", "-Xmx128m", "-XX:+UseG1GC");
  }

  @ParameterizedTest
  @MethodSource("small")
  void exhaustionNamesTheBytesAndLeavesTheContextUsable(DeviceInfo info) {
    WatchedDriver driver = WatchedDriver.thrifty(info);
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      assertThat(Exhaustion.survive(context, 3 * MIB)).isEqualTo(10);
    }
    assertThat(driver.peakBytes()).isAtMost(MEMORY);
    driver.assertBalanced();
  }

  @ParameterizedTest
  @MethodSource("small")
  void soDoesADriverThatFailsAtTheFirstUse(DeviceInfo info) {
    WatchedDriver driver = WatchedDriver.thrifty(info);
    driver.limitLazily(7 * MIB);
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      assertThat(Exhaustion.survive(context, 2 * MIB)).isEqualTo(3);
    }
    driver.assertBalanced();
  }

  @ParameterizedTest
  @MethodSource("small")
  void anArrayOverTheDevicesLimitIsRefusedAtOnce(DeviceInfo info) {
    WatchedDriver driver = WatchedDriver.thrifty(info);
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      OutOfDeviceMemoryException e =
          assertThrows(OutOfDeviceMemoryException.class, () -> context.longs(Integer.MAX_VALUE));
      assertThat(e.requestedBytes()).isEqualTo(8L * Integer.MAX_VALUE);
      assertThat(e).hasMessageThat().contains(MEMORY + " bytes in one array");
      assertThat(driver.calls("createBuffer")).isEqualTo(0);
    }
  }

  @ParameterizedTest
  @MethodSource("small")
  void contextsShareTheirDevicesMemory(DeviceInfo info) {
    WatchedDriver driver = WatchedDriver.thrifty(info);
    Device device = driver.device();
    try (DeviceContext context = DeviceContext.open(device)) {
      try (DeviceContext other = DeviceContext.open(device)) {
        try (DeviceBytes held = other.bytes(MIB)) {
          assertThat(
                  assertThrows(OutOfDeviceMemoryException.class, () -> context.bytes(MEMORY))
                      .liveBytes())
              .isEqualTo(0);
          assertThat(held.get(0)).isEqualTo(0);
        }
        assertThat(other.stats().pooledBytes()).isEqualTo(MIB);
        context.bytes(MEMORY).close();
        assertThat(other.stats().pooledBytes()).isEqualTo(0);
        assertThat(other.bytes(MEMORY).get(0)).isEqualTo(0);
      }
      context.bytes(MEMORY).close();
    }
    assertThat(driver.peakBytes()).isEqualTo(MEMORY);
    driver.assertBalanced();
  }

  @ParameterizedTest
  @MethodSource("small")
  void memoryOnItsWayBackFromOtherContextsIsWaitedFor(DeviceInfo info) {
    WatchedDriver driver = WatchedDriver.thrifty(info);
    driver.limitLazily(MEMORY / 2);
    Device device = driver.device();
    try (DeviceContext context = DeviceContext.open(device)) {
      for (int round = 0; round < 5; round++) {
        dropABusyContext(device);
        context.bytes(MEMORY / 2).close();
      }
    }
    driver.assertBalanced();
  }

  @ParameterizedTest
  @MethodSource("small")
  void threadsWhoseArraysFitTogetherNeverRunOut(DeviceInfo info) throws Exception {
    WatchedDriver driver = WatchedDriver.thrifty(info);
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      TestDevices.inParallel(
          4,
          thread -> {
            for (int round = 0; round < 25; round++) {
              try (DeviceBytes array = context.bytes(MEMORY / 4 - round % 3 * MIB)) {
                array.fill((byte) thread);
              }
            }
          });
    }
    assertThat(driver.peakBytes()).isAtMost(MEMORY);
    driver.assertBalanced();
  }

  @ParameterizedTest
  @MethodSource("small")
  void thePoolIsBoundedInBytesAndInBuffers(DeviceInfo info) {
    WatchedDriver driver = WatchedDriver.thrifty(info);
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      int bare = driver.liveHandles();
      for (int bytes : new int[] {16, MIB / 64}) {
        List<DeviceBytes> arrays = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
          arrays.add(context.bytes(bytes));
        }
        arrays.forEach(DeviceArray::close);
        context.finish();
        Eventually.assertEquals(
            "whether the pool is within its bounds",
            true,
            () -> driver.liveBytes() <= MEMORY / 16 && driver.liveHandles() <= bare + 256 + 2);
        assertThat(context.stats().pooledBytes()).isGreaterThan(0);
      }
      int made = driver.calls("createBuffer");
      context.bytes(MIB / 64).close();
      assertThat(driver.calls("createBuffer")).isEqualTo(made);
    }
    driver.assertBalanced();
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void reusedMemoryNeverShowsOldData(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      for (int round = 0; round < 40; round++) {
        int length = 4096 - round % 7;
        try (DeviceInts array = context.ints(length)) {
          assertThat(array.download()).isEqualTo(new int[length]);
          array.fill(-7);
          kernels.increment(length, array, array);
        }
        if (round % 2 == 0) {
          context.finish();
        }
        // The kernel writes half of the copy, so the rest must come from the Java array.
        int[] out = new int[length];
        kernels.increment(length / 2, new int[length], out);
        assertThat(out)
            .isEqualTo(IntStream.range(0, length).map(i -> i < length / 2 ? 1 : 0).toArray());
      }
      assertThat(context.stats().pooledBytes() > 0).isEqualTo(device.isOpenCl());
    }
  }

  private static void dropABusyContext(Device device) {
    DeviceBytes array = DeviceContext.open(device).bytes(MEMORY / 2);
    for (int i = 0; i < 10; i++) {
      array.fill((byte) i);
    }
  }
}
