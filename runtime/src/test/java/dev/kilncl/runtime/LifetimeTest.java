package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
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

  @TestFactory
  List<DynamicTest> nothingLeaksWhicheverDriverCallFails(@TempDir Path folder) throws Exception {
    return ChildCases.run(folder, FailureSweep.class);
  }

  @ParameterizedTest
  @MethodSource("dev.kilncl.runtime.TestDevices#treatments()")
  void aCommandThatEndsWithAnErrorSpoilsItsContextAndLeaksNothing(DeviceInfo info) {
    WatchedDriver driver = WatchedDriver.thrifty(info);
    Device device = driver.device();
    DeviceContext context = DeviceContext.open(device);
    DeviceQueue queue = context.newQueue();
    FixtureLauncher kernels = new FixtureLauncher(queue);
    DeviceInts array = context.upload(new int[] {1, 2});
    kernels.divide(2, array, array);
    context.finish();

    driver.loseNextCommand();
    kernels.increment(2, array, array);
    assertThat(assertThrows(CompletionException.class, queue.finishAsync()::join))
        .hasCauseThat()
        .hasMessageThat()
        .containsMatch("increment.* failed with CL_OUT_OF_RESOURCES.*Close this context");
    List<Executable> uses =
        List.of(
            array::download,
            () -> array.fill(1),
            () -> kernels.sum(1, new int[1]),
            () -> context.ints(1),
            queue::finish,
            context::finish,
            context::close);
    for (Executable use : uses) {
      assertThat(TestDevices.message(KilnException.class, use)).contains("CL_OUT_OF_RESOURCES");
    }
    driver.assertBalanced();
    try (DeviceContext next = DeviceContext.open(device)) {
      assertThat(new FixtureLauncher(next).series(4)).isEqualTo(6);
    }
  }

  @Test
  void aFailureOfACallersOwnDriverCallReachesIt() {
    WatchedDriver driver = WatchedDriver.thrifty(TestDevices.asDiscreteGpu(true));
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

  /** Every order of closing an array, a queue and their context, each twice, with work queued. */
  @ParameterizedTest
  @ValueSource(strings = {"aqc", "acq", "qac", "qca", "caq", "cqa"})
  void handlesCloseInAnyOrder(String order) throws Exception {
    onEachDevice(
        device -> {
          Handles handles = new Handles(device);
          new FixtureLauncher(handles.queue).increment(1000, handles.array, handles.array);
          (order + order).chars().forEach(handles::close);
          handles.assertFreed();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "q", "c", "aqc", "cqa", "cc", "qq"})
  void closingDuringOtherThreadsLaunchesIsSafe(String victims) throws Exception {
    onEachDevice(
        device -> {
          for (int run = 0; run < TestDevices.ROUNDS; run++) {
            closeDuringLaunches(new Handles(device), victims);
          }
        });
  }

  private static void closeDuringLaunches(Handles handles, String victims) throws Exception {
    FixtureLauncher kernels = new FixtureLauncher(handles.queue);
    DeviceInts array = handles.array;
    array.fill(10);
    List<Runnable> uses =
        List.of(
            () -> assertThat(kernels.sum(1000, array)).isEqualTo(10_000),
            () -> kernels.divide(1000, array, array),
            () -> {
              int[] out = new int[1000];
              kernels.increment(1000, array, out);
              assertThat(out[999]).isEqualTo(11);
            },
            () -> {
              kernels.divide(1000, array, array);
              handles.queue.finishAsync().join();
              assertThat(array.get(999)).isEqualTo(10);
            });
    CountDownLatch busy = new CountDownLatch(uses.size());
    TestDevices.inParallel(
        uses.size() + victims.length(),
        thread -> {
          if (thread >= uses.size()) {
            Eventually.assertEquals("idle threads", 0L, busy::getCount);
            handles.close(victims.charAt(thread - uses.size()));
            return;
          }
          uses.get(thread).run();
          busy.countDown();
          Executable loop =
              () -> {
                while (true) {
                  uses.get(thread).run();
                }
              };
          assertThat(TestDevices.message(IllegalStateException.class, loop)).contains("closed");
        });
    handles.context.close();
    handles.assertFreed();
  }

  @Test
  void droppedHandlesAreCleanedButAnArrayKeepsItsContext() {
    WatchedDriver driver = new WatchedDriver();
    AtomicReference<DeviceInts> kept = new AtomicReference<>(dropAllButOneArray(driver));
    Eventually.assertCollectedTo(
        "live arrays", 1, () -> kept.get().context.backend.arena().liveCount());
    assertThat(kept.getAndSet(null).get(0)).isEqualTo(0);
    Eventually.assertCollectedTo("live handles", 0, driver::liveHandles);
  }

  private static DeviceInts dropAllButOneArray(WatchedDriver driver) {
    DeviceContext context = DeviceContext.open(driver.device());
    context.ints(1);
    context.newQueue();
    return context.ints(1);
  }

  /** Runs a test on the JVM device, and on watched drivers whose handles must all be released. */
  private static void onEachDevice(DeviceTest test) throws Exception {
    test.run(Device.jvm());
    for (DeviceInfo info : TestDevices.treatments()) {
      WatchedDriver driver = WatchedDriver.thrifty(info);
      test.run(driver.device());
      driver.assertBalanced();
    }
  }

  private interface DeviceTest {
    void run(Device device) throws Exception;
  }

  /** An array, a queue and their context, known by their initials. */
  private static final class Handles {
    final DeviceContext context;
    final DeviceQueue queue;
    final DeviceInts array;

    Handles(Device device) {
      context = DeviceContext.open(device);
      queue = context.newQueue();
      array = context.ints(1000);
    }

    void close(int initial) {
      switch (initial) {
        case 'a' -> array.close();
        case 'q' -> queue.close();
        default -> context.close();
      }
    }

    void assertFreed() {
      assertThat(context.stats().deviceBytes()).isEqualTo(0);
      assertThat(context.stats().liveHandles()).isEqualTo(0);
    }
  }
}
