package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class LifecycleTest {
  private static final int N = 500;
  private static final int THREADS = 8;

  @Kernel
  static void add(@Index int i, int amount, int[] source, int[] target) {
    target[i] = source[i] + amount;
  }

  @Kernel(reduce = Reduction.SUM)
  static int sum(@Index int i, int[] source) {
    return source[i];
  }

  @Test
  void aProgramIsBuiltOnceForManyThreadsAndLaunchers() throws Exception {
    try (var context = DeviceContext.open(Backend.OPENCL.device())) {
      launchFromManyThreads(context);
      assertThat(context.stats().programsBuilt() + context.stats().diskCacheHits()).isEqualTo(1);
    }
  }

  @OnEachBackend
  void concurrentLaunchesKeepTheirOwnArguments(Backend backend) throws Exception {
    launchFromManyThreads(backend.context());
  }

  private static void launchFromManyThreads(DeviceContext context) throws Exception {
    var start = new CyclicBarrier(THREADS);
    var tasks = new ArrayList<Callable<Integer>>();
    for (int thread = 0; thread < THREADS; thread++) {
      int amount = thread + 1;
      tasks.add(
          () -> {
            int[] values = new int[N];
            start.await();
            for (int launch = 0; launch < 25; launch++) {
              LifecycleTestLauncher.on(context).add(N, amount, values, values);
            }
            return Arrays.stream(values).sum();
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<Future<Integer>> sums = pool.invokeAll(tasks);
      for (int thread = 0; thread < THREADS; thread++) {
        assertThat(sums.get(thread).get()).isEqualTo(N * 25 * (thread + 1));
      }
    } finally {
      pool.shutdown();
    }
  }

  @OnEachBackend
  void normalLaunchesLeakNothing(Backend backend) {
    DeviceContext context = backend.context();
    var kernels = LifecycleTestLauncher.on(context);
    assertLeaksNothing(
        context,
        () -> {
          int[] values = new int[N];
          kernels.add(N, 2, new int[N], values);
          assertThat(kernels.sum(N, values)).isEqualTo(2 * N);
          try (DeviceInts resident = context.upload(values)) {
            kernels.add(N, 1, resident, resident);
            assertThat(kernels.sum(N, resident)).isEqualTo(3 * N);
          }
        });
  }

  @OnEachBackend
  void faultingLaunchesLeakNothing(Backend backend) {
    DeviceContext context = backend.context();
    var kernels = LifecycleTestLauncher.on(context);
    var fault = ArrayIndexOutOfBoundsException.class;
    assertLeaksNothing(
        context,
        () -> {
          assertThrows(fault, () -> kernels.add(N + 1, 1, new int[N], new int[N]));
          assertThrows(fault, () -> kernels.sum(N + 1, new int[N]));
          try (DeviceInts resident = context.ints(N)) {
            kernels.add(N + 1, 1, resident, resident);
            assertThrows(fault, resident::download);
          }
        });
  }

  @OnEachBackend
  void badArgumentsAreNamedAndLeakNothing(Backend backend) {
    DeviceContext context = backend.context();
    var kernels = LifecycleTestLauncher.on(context);
    try (var other = DeviceContext.open(backend.device())) {
      DeviceInts foreign = other.ints(N);
      DeviceInts closed = context.ints(N);
      closed.close();
      assertLeaksNothing(
          context,
          () -> {
            int[] array = new int[N];
            assertRefused(
                NullPointerException.class, "target", () -> kernels.add(N, 1, array, null));
            assertRefused(
                IllegalArgumentException.class, "-1", () -> kernels.add(-1, 1, array, array));
            try (DeviceInts good = context.ints(N)) {
              assertRefused(
                  NullPointerException.class, "target", () -> kernels.add(N, 1, good, null));
              assertRefused(
                  IllegalStateException.class, "target", () -> kernels.add(N, 1, good, closed));
              assertRefused(
                  IllegalArgumentException.class, "target", () -> kernels.add(N, 1, good, foreign));
            }
          });
    }
  }

  @OnEachBackend
  void aLaunchHoldsAnArrayThatIsClosedUnderIt(Backend backend) {
    DeviceContext context = backend.context();
    int[] values = Values.randomInts(1 << 20);
    try (DeviceInts target = context.ints(values.length)) {
      try (DeviceInts source = context.upload(values)) {
        LifecycleTestLauncher.on(context).add(values.length, 0, source, target);
      }
      assertThat(target.download()).isEqualTo(values);
    }
  }

  @OnEachBackend
  void aLauncherRefusesAClosedContext(Backend backend) {
    DeviceContext context = DeviceContext.open(backend.device());
    var kernels = LifecycleTestLauncher.on(context);
    context.close();
    assertThrows(IllegalStateException.class, () -> kernels.sum(N, new int[N]));
  }

  @Test
  void javaStillThrowsAfterTheDriverHasBuiltAndRunAKernel() {
    int zero = LifecycleTestLauncher.on(Backend.OPENCL.context()).sum(N, new int[N]);
    assertThrows(ArithmeticException.class, () -> assertThat(7 / zero).isNull());
  }

  private static void assertRefused(
      Class<? extends RuntimeException> type, String word, Runnable launch) {
    assertThat(assertThrows(type, launch::run)).hasMessageThat().contains(word);
  }

  private static void assertLeaksNothing(DeviceContext context, Runnable work) {
    // The first round makes what a context keeps for good, such as programs.
    work.run();
    context.finish();
    var before = context.stats();
    for (int round = 0; round < 20; round++) {
      work.run();
    }
    context.finish();
    assertThat(context.stats().liveHandles()).isEqualTo(before.liveHandles());
    assertThat(context.stats().deviceBytes()).isEqualTo(before.deviceBytes());
  }
}
