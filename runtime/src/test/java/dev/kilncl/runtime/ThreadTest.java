package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Many threads share a context, and neither they nor their work pile anything up. */
class ThreadTest {
  private static final int MANY = 10_000;
  private static final int AT_ONCE = 50;

  /** A full backlog of events on two queues, and a full pool. */
  private static final int MOST_HANDLES = 1100;

  /** Kiln's pools and the JVM's common one. */
  private static final int MOST_NEW_THREADS = 32 + 2 * Runtime.getRuntime().availableProcessors();

  private final AtomicInteger mostThreads = new AtomicInteger();

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void threadsThatShareALauncherGetTheirOwnResultsAndFaults(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      TestDevices.inParallel(
          64,
          thread -> {
            for (int round = 0; round < 3 * TestDevices.ROUNDS; round++) {
              computeOrFault(context, kernels, thread, round);
            }
          });
    }
  }

  private static void computeOrFault(
      DeviceContext context, FixtureLauncher kernels, int thread, int round) {
    // A thread's faults name the length of its own array.
    int length = 100 + thread;
    float[] x = new float[length];
    Arrays.fill(x, thread);
    float[] y = new float[length];
    try (DeviceFloats in = context.upload(x);
        DeviceFloats out = context.floats(length)) {
      if ((thread + round) % 3 != 0) {
        kernels.saxpy(length, 1, x, y);
        assertThat(y).isEqualTo(x);
        kernels.saxpy(length, 1, in, out);
        context.finish();
        assertThat(out.download()).isEqualTo(x);
        assertThat(kernels.series(length)).isEqualTo(length * (length - 1) / 2);
        return;
      }
      kernels.saxpy(length + 1, 1, in, out);
      assertOwn(length, () -> kernels.saxpy(length + 1, 1, x, y));
      assertOwn(length, round % 2 == 0 ? context::finish : out::download);
    }
  }

  private static void assertOwn(int length, Runnable call) {
    Throwable fault = assertThrows(ArrayIndexOutOfBoundsException.class, call::run);
    assertThat(fault).hasMessageThat().contains("for length " + length);
    assertThat(fault.getSuppressed()).isEmpty();
  }

  @Test
  void firstUseFromManyThreadsAtOnceBuildsOnce() throws Exception {
    WatchedDriver driver = new WatchedDriver();
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      TestDevices.inParallel(
          64,
          thread -> {
            FixtureLauncher kernels = new FixtureLauncher(context);
            assertThat(thread % 2 == 0 ? kernels.series(4) : kernels.sum(1, new int[] {6}))
                .isEqualTo(6);
          });
      assertThat(context.stats().programsBuilt() + context.stats().diskCacheHits()).isEqualTo(1);
      assertThat(driver.calls("build")).isAtMost(1);
      // The context, its queue, the program and its two kernels.
      assertThat(context.stats().liveHandles()).isEqualTo(5);
    }
    driver.assertBalanced();
  }

  @Test
  void shortLivedThreadsLeaveNothingBehind() {
    assertBounded(
        context -> {
          FixtureLauncher kernels = new FixtureLauncher(context);
          DeviceInts counters = context.ints(AT_ONCE);
          int before = Thread.activeCount();
          IntConsumer starter =
              own -> {
                Runnable task =
                    () -> {
                      try (DeviceInts counter = counters.slice(own, own + 1)) {
                        context.ints(own).close();
                        kernels.increment(1, counter, counter);
                      }
                    };
                for (int i = 0; i < MANY / AT_ONCE; i++) {
                  CompletableFuture.runAsync(task, each -> new Thread(each).start()).join();
                }
              };
          assertDoesNotThrow(() -> TestDevices.inParallel(AT_ONCE, starter));
          Eventually.assertEquals(
              "whether few threads are left",
              true,
              () -> Thread.activeCount() <= before + MOST_NEW_THREADS);
          assertThat(kernels.sum(AT_ONCE, counters)).isEqualTo(MANY);
        });
  }

  @Test
  void shortLivedQueuesLeaveNothingBehind() {
    assertBounded(
        context -> {
          DeviceInts array = context.upload(new int[] {10});
          for (int i = 0; i < MANY / 20; i++) {
            try (DeviceQueue queue = context.newQueue()) {
              new FixtureLauncher(queue).divide(1, array, array);
            }
            countThreads();
          }
          assertThat(array.get(0)).isEqualTo(10);
        });
  }

  @Test
  void queuesThatInterruptedThreadsCloseLeaveNothingBehind() {
    assertBounded(
        context -> {
          long before = context.stats().liveHandles();
          IntConsumer task =
              thread -> {
                for (int i = 0; i < MANY / 20; i++) {
                  DeviceQueue queue = context.newQueue();
                  Thread.currentThread().interrupt();
                  queue.close();
                  assertThat(Thread.interrupted()).isTrue();
                }
              };
          assertDoesNotThrow(() -> TestDevices.inParallel(4, task));
          Eventually.assertEquals("the live handles", before, () -> context.stats().liveHandles());
        });
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aDownloadBesideAnotherThreadsWritesIsNeverAMix(Device device) throws Exception {
    int length = (2 << 20) + 5;
    int[] sevens = new int[length];
    Arrays.fill(sevens, 7);
    try (DeviceContext context = DeviceContext.open(device);
        DeviceInts array = context.ints(length);
        DeviceInts other = context.ints(length)) {
      List<Runnable> writes =
          List.of(
              () -> new FixtureLauncher(context).increment(length, array, array),
              () -> array.upload(sevens),
              () -> array.fill(3),
              () -> array.copyFrom(other));
      AtomicBoolean isOver = new AtomicBoolean();
      TestDevices.inParallel(
          2,
          thread -> {
            for (int k = 0; thread == 0 && !isOver.get(); k++) {
              writes.get(k % writes.size()).run();
              context.finish();
            }
            try {
              for (int k = 0; thread == 1 && k < 20; k++) {
                int[] seen = array.download();
                assertThat(Arrays.stream(seen).allMatch(value -> value == seen[0])).isTrue();
              }
            } finally {
              isOver.set(true);
            }
          });
    }
  }

  @Test
  void shortLivedContextsOnTheJvmDeviceLeaveNoThreads() {
    assertFewThreads(
        Device.jvm(),
        outer -> {
          for (int i = 0; i < MANY / 20; i++) {
            try (DeviceContext context = DeviceContext.open(outer.device())) {
              new FixtureLauncher(context).increment(1, context.ints(1), context.ints(1));
            }
            countThreads();
          }
        });
  }

  @Test
  void queuedTransfersAreBounded() {
    assertBounded(
        context -> {
          DeviceInts array = context.ints(MANY);
          for (int i = 0; i < MANY; i++) {
            array.set(i, i);
            countThreads();
          }
          assertThat(new FixtureLauncher(context).sum(MANY, array))
              .isEqualTo(MANY * (MANY - 1) / 2);
        });
  }

  @Test
  void pendingFuturesAreBounded() {
    assertBounded(
        context -> {
          DeviceQueue queue = context.newQueue();
          FixtureLauncher kernels = new FixtureLauncher(queue);
          DeviceInts array = context.ints(1);
          List<CompletableFuture<?>> futures = new ArrayList<>();
          for (int i = 0; i < MANY; i++) {
            kernels.increment(1, array, array);
            futures.add(queue.finishAsync().thenRun(this::countThreads));
          }
          futures.forEach(CompletableFuture::join);
          assertThat(array.get(0)).isEqualTo(MANY);
        });
  }

  @TestFactory
  List<DynamicTest> aKernelClassMayLaunchWhileItIsInitialised(@TempDir Path folder)
      throws Exception {
    return ChildCases.run(folder, InitializerCases.class);
  }

  /** Runs some work on the JVM device and on watched drivers. */
  private void assertBounded(Consumer<DeviceContext> work) {
    assertFewThreads(Device.jvm(), work);
    for (DeviceInfo info : TestDevices.treatments()) {
      WatchedDriver driver = WatchedDriver.thrifty(info);
      assertFewThreads(driver.device(), work);
      assertWithMessage("handles on %s", info.name())
          .that(driver.peakHandles())
          .isAtMost(MOST_HANDLES);
      driver.assertBalanced();
    }
  }

  private void assertFewThreads(Device device, Consumer<DeviceContext> work) {
    mostThreads.set(0);
    int before = Thread.activeCount();
    try (DeviceContext context = DeviceContext.open(device)) {
      work.accept(context);
    }
    assertWithMessage("new threads on %s", device)
        .that(mostThreads.get() - before)
        .isAtMost(MOST_NEW_THREADS);
  }

  private void countThreads() {
    mostThreads.accumulateAndGet(Thread.activeCount(), Math::max);
  }
}
