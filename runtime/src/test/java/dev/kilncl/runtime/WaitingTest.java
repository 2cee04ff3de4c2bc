package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.kilncl.runtime.TestDevices.message;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Deadlines and interrupts, with a kernel that runs until the test lets it end. */
@Timeout(120)
class WaitingTest {
  private static final Duration BRIEF = Duration.ofMillis(20);

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aTimeoutNamesTheRunningKernelAndLeavesTheContextUsable(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts counter = context.ints(1);
      kernels.increment(1, counter, counter);
      try (Holding holding = new Holding(context, null)) {
        kernels.increment(1, counter, counter);

        assertThat(message(KilnTimeoutException.class, () -> context.finish(BRIEF)))
            .startsWith("Timed out after 20 ms waiting for the kernel Holding.hold on ");
        assertThrows(KilnTimeoutException.class, () -> context.finish(Duration.ZERO));
        assertThrows(KilnTimeoutException.class, () -> context.finish(Duration.ofDays(-1)));
        holding.release();
        context.finish(Duration.ofSeconds(Long.MAX_VALUE));
        assertThat(holding.held.get(0)).isEqualTo(Holding.RESULT);
        assertThat(counter.get(0)).isEqualTo(2);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aFinishWithADeadlineThrowsFaults(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      new FixtureLauncher(context).divide(1, context.ints(1), context.ints(1));

      assertThrows(ArithmeticException.class, () -> context.finish(Duration.ofMinutes(1)));
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void everyWaitCanBeInterrupted(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts counter = context.ints(1);
      kernels.sum(1, counter);
      kernels.increment(1, counter, counter);
      AtomicInteger launched = new AtomicInteger(1);
      try (Holding holding = new Holding(context, null)) {
        assertInterruptible(context::finish);
        assertInterruptible(holding.held::download);
        assertInterruptible(() -> holding.held.set(0, 1));
        assertInterruptible(() -> kernels.sum(1, holding.held));
        assertInterruptible(
            () -> {
              while (true) {
                kernels.increment(1, counter, counter);
                launched.incrementAndGet();
              }
            });
        assertWithMessage("the backlog").that(launched.get()).isLessThan(300);
      }
      assertThat(counter.get(0)).isEqualTo(launched.get());
    }
  }

  @Test
  void theFaultOfAnInterruptedLaunchIsNotLost() throws Exception {
    DeviceContext context = DeviceContext.open(TestDevices.openCl());
    FixtureLauncher kernels = new FixtureLauncher(context);
    int[] out = {5};
    kernels.divide(1, new int[] {100}, out);
    try (Holding holding = new Holding(context, null)) {
      assertInterruptible(() -> kernels.divide(1, new int[1], out));
      holding.release();
    }
    context.finish();

    assertThat(out).isEqualTo(new int[] {1});
    assertThrows(ArithmeticException.class, context::close);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aQueueThatTimedOutIsClosedWithoutWaiting(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceQueue queue = context.newQueue();
      try (Holding holding = new Holding(context, queue)) {
        long handles = context.stats().liveHandles();
        assertThrows(KilnTimeoutException.class, () -> queue.finish(BRIEF));
        queue.close();

        holding.release();
        assertThat(holding.held.get(0)).isEqualTo(Holding.RESULT);
        while (device.isOpenCl() && context.stats().liveHandles() == handles) {
          Thread.sleep(1);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aContextThatTimedOutHasGivenUpOnEveryQueue(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceInts out = context.ints(1)) {
      DeviceQueue queue = context.newQueue();
      FixtureLauncher kernels = new FixtureLauncher(queue);
      kernels.increment(1, out, out);
      try (Holding holding = new Holding(context, null)) {
        kernels.increment(1, holding.held, out);
        assertThrows(KilnTimeoutException.class, () -> context.finish(BRIEF));
        queue.close();
      }
      assertThat(out.get(0)).isEqualTo(Holding.RESULT + 1);
    }
  }

  @Test
  void aBuildCanBeInterruptedAndIsStillDoneOnce() {
    try (DeviceContext context = DeviceContext.open(TestDevices.openCl())) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      Thread.currentThread().interrupt();
      assertThrows(KilnInterruptedException.class, () -> kernels.series(4));
      assertThat(Thread.interrupted()).isTrue();

      assertThat(kernels.series(4)).isEqualTo(6);
      assertThat(context.stats().programsBuilt()).isEqualTo(1);
    }
  }

  @Test
  void anInterruptedThreadStillClosesEverything() throws Exception {
    WatchedDriver driver = new WatchedDriver();
    DeviceContext context = DeviceContext.open(driver.device());
    DeviceInts counter = context.ints(1);
    new FixtureLauncher(context).increment(1, counter, counter);
    Thread.currentThread().interrupt();
    context.close();

    assertThat(Thread.interrupted()).isTrue();
    while (driver.liveHandles() > 0) {
      Thread.sleep(1);
    }
  }

  private static void assertInterruptible(Runnable wait) throws Exception {
    FutureTask<String> task =
        new FutureTask<>(
            () -> {
              String text = message(KilnInterruptedException.class, wait::run);
              assertWithMessage("the interrupt status").that(Thread.interrupted()).isTrue();
              return text;
            });
    Thread thread = new Thread(task);
    thread.start();
    // It naps only once it has waited for a while, and what it does before the long wait is short.
    for (int naps = 0; naps < 20 && thread.isAlive(); ) {
      Thread.sleep(2);
      naps = thread.getState() == Thread.State.TIMED_WAITING ? naps + 1 : naps;
    }
    thread.interrupt();
    assertThat(task.get()).startsWith("Interrupted while waiting for ");
  }
}
