package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceInts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;

/** Calls of programs on one array lose no update, and may wait for each other. */
@Tag(Backend.HEAVY)
final class ProgramThreadTest {
  private static final int ROUNDS = 20;

  @Kernel
  static void counts(int[] bins, Runnable callback) {
    for (int round = 0; round < ROUNDS; round++) {
      IntStream.range(0, 1000).parallel().forEach(i -> Atomics.add(bins, i % bins.length, 1));
      callback.run();
    }
  }

  @Kernel
  static void locked(int[] a, Object lock) {
    for (int round = 0; round < ROUNDS; round++) {
      synchronized (lock) {
        Arrays.parallelSetAll(a, i -> a[i] + 1);
      }
    }
  }

  @OnEachBackend
  void callsTakeTurns(Backend backend) {
    ProgramThreadTestLauncher programs = ProgramThreadTestLauncher.on(backend.context());
    Semaphore opaque = new Semaphore(0);
    for (Runnable callback : List.<Runnable>of(() -> {}, opaque::release)) {
      int[] bins = new int[2];

      inThreads(3, thread -> programs.counts(bins, callback));

      assertThat(bins).isEqualTo(new int[] {3 * ROUNDS * 500, 3 * ROUNDS * 500});
    }
  }

  @OnEachBackend
  void aCallbackMayWaitForAnotherThreadsCall(Backend backend) {
    ProgramThreadTestLauncher programs = ProgramThreadTestLauncher.on(backend.context());
    int[] bins = new int[1];
    CountDownLatch both = new CountDownLatch(2);
    Runnable meet =
        () -> {
          both.countDown();
          Assertions.assertDoesNotThrow(() -> both.await());
        };

    inThreads(2, thread -> programs.counts(bins, meet));

    assertThat(bins[0]).isEqualTo(2 * ROUNDS * 1000);
  }

  @OnEachBackend
  void aMonitorOrdersTheLoopsOfSeveralCalls(Backend backend) {
    ProgramThreadTestLauncher programs = ProgramThreadTestLauncher.on(backend.context());
    int[] a = new int[3];
    Object lock = new Object();

    inThreads(
        3,
        thread -> {
          synchronized (thread == 0 ? lock : new Object()) {
            programs.locked(a, lock);
          }
        });

    assertThat(a).isEqualTo(new int[] {3 * ROUNDS, 3 * ROUNDS, 3 * ROUNDS});
  }

  @OnEachBackend
  void soItDoesOnASlice(Backend backend) {
    ProgramThreadTestLauncher programs = ProgramThreadTestLauncher.on(backend.context());
    Object lock = new Object();
    try (DeviceInts whole = backend.context().ints(2);
        DeviceInts slice = whole.slice(1, 2)) {
      inThreads(3, thread -> programs.locked(slice, lock));

      assertThat(whole.download()).isEqualTo(new int[] {0, 3 * ROUNDS});
    }
  }

  private static void inThreads(int count, IntConsumer work) {
    List<FutureTask<Integer>> tasks = new ArrayList<>();
    for (int number : IntStream.range(0, count).toArray()) {
      tasks.add(new FutureTask<>(() -> work.accept(number), number));
      Thread thread = new Thread(tasks.get(number));
      thread.setDaemon(true);
      thread.start();
    }
    tasks.forEach(task -> Assertions.assertDoesNotThrow(() -> task.get(2, TimeUnit.MINUTES)));
  }
}
