package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.History.Call;
import dev.kilncl.runtime.History.Kind;
import dev.kilncl.runtime.History.Outcome;
import dev.kilncl.runtime.internal.driver.Traits;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Threads make random calls on the same elements, with faults, and interrupt each other. The
 * property {@code kiln.test.seed} is the first seed.
 */
class LinearizabilityTest {
  private static final long FIRST_SEED = Long.getLong("kiln.test.seed", 1);
  private static final int SEEDS = 40 * TestDevices.ROUNDS;
  private static final int THREADS = 4;
  private static final int STEPS = 8;

  /** Small transfers, large ones, and those of several chunks take different ways. */
  private static final int[] LENGTHS = {5, 5, 5, 20_000, 20_000, (1 << 20) + 5};

  @Test
  void onTheJvmDevice() throws Exception {
    runSeeds(Device.jvm());
  }

  @ParameterizedTest
  @CsvSource({"false, true", "true, true", "false, false", "true, false"})
  void onADriver(boolean asGpu, boolean isLenient) throws Exception {
    WatchedDriver driver =
        WatchedDriver.thrifty(asGpu ? TestDevices.asDiscreteGpu(true) : TestDevices.driver().info())
            .with(new Traits(!isLenient, isLenient, !isLenient));
    runSeeds(driver.device());
    driver.assertBalanced();
  }

  @Test
  void theModelRefusesATornReadALostFaultAndAStaleValue() {
    Call fill = new Call(0, Kind.FILL, 0, 0, 1, Outcome.RETURNED, 0, 3);
    Call fault = new Call(0, Kind.FAULT, 0, 0, 0, Outcome.RETURNED, 0, 3);
    assertThat(History.isLinearizable(List.of(0L), List.of(fill, read(0, 1)))).isTrue();
    assertThat(History.isLinearizable(List.of(0L), List.of(fill, read(0, 4)))).isFalse();
    assertThat(History.isLinearizable(List.of(0L), List.of(fill, read(History.MIXED, 1))))
        .isFalse();
    assertThat(History.isLinearizable(List.of(0L), List.of(fault, read(0, 4)))).isFalse();
  }

  private static Call read(long value, long start) {
    return new Call(1, Kind.DOWNLOAD, 0, 0, value, Outcome.RETURNED, start, start + 1);
  }

  private static void runSeeds(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      kernels.increment(1, new int[1], new int[1]);
      kernels.divide(1, new int[] {1}, new int[1]);
      kernels.sum(1, new int[1]);
      long handles = context.stats().liveHandles();
      for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
        List<Call> calls = new Round(context, seed).run();
        assertWithMessage("with -Dkiln.test.seed=%s on %s: %s", seed, device, calls)
            .that(History.isLinearizable(List.of(0L, 0L), calls))
            .isTrue();
      }
      Eventually.assertEquals("the live handles", handles, () -> context.stats().liveHandles());
    }
  }

  /** The calls of one seed, on two new arrays. */
  private static final class Round {
    private final DeviceContext context;
    private final long seed;
    private final int length;
    private final List<DeviceInts> arrays;
    private final DeviceInts zeros;
    private final AtomicLong clock = new AtomicLong();
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final AtomicReferenceArray<Thread> threads = new AtomicReferenceArray<>(THREADS);

    Round(DeviceContext context, long seed) {
      this.context = context;
      this.seed = seed;
      length = LENGTHS[(int) (seed % LENGTHS.length)];
      arrays = List.of(context.ints(length), context.ints(length));
      zeros = context.ints(length);
    }

    List<Call> run() throws Exception {
      TestDevices.inParallel(THREADS, this::work);
      // These find whether a fault or a value has been lost.
      for (int array = 0; array < arrays.size(); array++) {
        call(THREADS, Kind.DOWNLOAD, array, array, 0, false);
        call(THREADS, Kind.DOWNLOAD, array, array, 0, false);
        arrays.get(array).close();
      }
      zeros.close();
      return List.copyOf(calls);
    }

    private void work(int thread) {
      threads.set(thread, Thread.currentThread());
      Random random = new Random(new Random(seed * THREADS + thread).nextLong());
      for (int step = 0; step < STEPS; step++) {
        Thread victim = threads.get(random.nextInt(THREADS));
        if (random.nextInt(6) == 0 && victim != null) {
          victim.interrupt();
        }
        call(
            thread,
            Kind.values()[random.nextInt(Kind.values().length)],
            random.nextInt(arrays.size()),
            random.nextInt(arrays.size()),
            100 * (thread * STEPS + step),
            random.nextInt(3) == 0);
        Thread.interrupted();
      }
    }

    private void call(int thread, Kind kind, int in, int out, int value, boolean onNewQueue) {
      long start = clock.getAndIncrement();
      long result = value;
      Outcome outcome = Outcome.RETURNED;
      try (DeviceQueue queue = onNewQueue ? context.newQueue() : null) {
        FixtureLauncher kernels =
            queue == null ? new FixtureLauncher(context) : new FixtureLauncher(queue);
        result = act(kind, kernels, arrays.get(in), arrays.get(out), value);
      } catch (ArithmeticException e) {
        outcome = Outcome.FAULTED;
      } catch (KilnInterruptedException e) {
        outcome = Outcome.INTERRUPTED;
      } catch (KilnException e) {
        assertThat(e)
            .hasMessageThat()
            .isEqualTo("Fixture.increment ran for only some of its indices");
        outcome = Outcome.FAULTED;
      }
      calls.add(new Call(thread, kind, in, out, result, outcome, start, clock.getAndIncrement()));
    }

    private long act(Kind kind, FixtureLauncher kernels, DeviceInts in, DeviceInts out, int value) {
      switch (kind) {
        case FILL -> out.fill(value);
        case UPLOAD -> {
          int[] values = new int[length];
          Arrays.fill(values, value);
          out.upload(values);
        }
        case COPY -> out.copyFrom(in);
        case INCREMENT -> kernels.increment(length, in, out);
        case FAULT -> kernels.divide(1, zeros, out);
        case DOWNLOAD -> {
          int[] seen = in.download();
          return Arrays.stream(seen).allMatch(each -> each == seen[0]) ? seen[0] : History.MIXED;
        }
        case SUM -> {
          long sum = kernels.sum(length, in);
          return sum % length == 0 ? sum / length : History.MIXED;
        }
        case FINISH -> context.finish();
      }
      return value;
    }
  }
}
