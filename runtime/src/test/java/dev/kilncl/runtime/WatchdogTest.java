package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.driver.Commands;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Traits;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** A GPU that drives a display. Its clock is made up: each work-item takes a given time. */
class WatchdogTest {
  private static final double WATCHDOG_NANOS = 2e9;
  private static final int UNITS = TestDevices.driver().info().computeUnits();

  /** Fills the device 512 times over. */
  private static final int LENGTH = 512 * 1024 * UNITS;

  private final WatchedDriver driver =
      WatchedDriver.thrifty(TestDevices.asDiscreteGpu(true)).with(new Traits(true, true, false));
  private final Map<Handle, Double> events = new ConcurrentHashMap<>();
  private final List<Double> pieces = new CopyOnWriteArrayList<>();
  private volatile double wholeLaunchNanos;

  @Test
  void aLaunchOfMinutesNeverKeepsTheDeviceForSeconds() {
    wholeLaunchNanos = 200e9;
    incrementThrice();
    assertThat(pieces.stream().mapToDouble(nanos -> nanos).max().orElseThrow())
        .isLessThan(WATCHDOG_NANOS);
  }

  @Test
  void piecesGrowToWhatTheirTimeAllows() {
    wholeLaunchNanos = 1e9;
    incrementThrice();
    assertThat(pieces.size()).isAtLeast(20);
    assertThat(pieces.size()).isAtMost(22);
  }

  @Test
  void aQuickLaunchIsWholeOnceItHasBeenTimed() {
    wholeLaunchNanos = 1e6;
    incrementThrice();
    assertThat(pieces).hasSize(1);
  }

  @Test
  void aReductionIsCutToo() {
    wholeLaunchNanos = 200e9;
    try (DeviceContext context = DeviceContext.open(device());
        DeviceInts ones = context.ints(LENGTH)) {
      ones.fill(1);
      assertThat(new FixtureLauncher(context).sum(LENGTH, ones)).isEqualTo(LENGTH);
      assertThat(pieces.size()).isAtLeast(100);
    }
  }

  @Test
  void withoutAWatchdogNothingIsCutOrBlamed() {
    driver.with(new Traits(false, true, false));
    incrementThrice();
    assertThat(driver.calls("launch")).isEqualTo(3);
    assertThat(failure()).doesNotContain("watchdog");
  }

  @Test
  void aFailedCommandNamesTheWatchdog() {
    assertThat(failure()).contains("watchdog");
  }

  @Test
  void aLaunchThatWaitsForRoomHoldsUpNobodyAndMarksItsArrayIfInterrupted() throws Exception {
    try (DeviceContext context = DeviceContext.open(driver.device());
        DeviceQueue queue = context.newQueue();
        DeviceInts array = context.ints(LENGTH)) {
      FixtureLauncher kernels = new FixtureLauncher(queue);
      kernels.increment(1, new int[1], new int[1]);
      try (Holding holding = new Holding(context, queue)) {
        int before = driver.calls("launch");
        FutureTask<Void> launch =
            new FutureTask<>(() -> kernels.increment(LENGTH, array, array), null);
        Thread thread = new Thread(launch);
        thread.start();
        Eventually.assertEquals(
            "whether the queue fills", true, () -> driver.calls("launch") > before + 250);
        context.newQueue().close();
        thread.interrupt();
        assertThat(assertThrows(ExecutionException.class, launch::get))
            .hasCauseThat()
            .isInstanceOf(KilnInterruptedException.class);
        holding.release();
      }
      assertThat(TestDevices.message(KilnException.class, array::download))
          .isEqualTo("Fixture.increment ran for only some of its indices");
    }
  }

  private String failure() {
    DeviceContext context = DeviceContext.open(driver.device());
    driver.loseNextCommand();
    String message = TestDevices.message(KilnException.class, () -> context.ints(1).get(0));
    TestDevices.message(KilnException.class, context::close);
    return message;
  }

  /** Leaves the pieces of the last launch, and checks that no earlier one was too long. */
  private void incrementThrice() {
    try (DeviceContext context = DeviceContext.open(device());
        DeviceInts array = context.ints(LENGTH)) {
      for (int round = 0; round < 3; round++) {
        assertThat(pieces.stream().allMatch(nanos -> nanos < WATCHDOG_NANOS)).isTrue();
        pieces.clear();
        new FixtureLauncher(context).increment(LENGTH, array, array);
        context.finish();
      }
      assertThat(Arrays.stream(array.download()).allMatch(value -> value == 3)).isTrue();
    }
    driver.assertBalanced();
  }

  private Device device() {
    return TestDevices.through(this::invoke);
  }

  private Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("times")) {
      return new Commands.Times(0, 0, events.get((Handle) arguments[0]).longValue());
    }
    Object result = driver.invoke(proxy, method, arguments);
    if (method.getName().equals("launch")) {
      double nanos = wholeLaunchNanos * ((long[]) arguments[2])[0] / LENGTH;
      pieces.add(nanos);
      if (result != null) {
        events.put((Handle) result, nanos);
      }
    }
    return result;
  }
}
