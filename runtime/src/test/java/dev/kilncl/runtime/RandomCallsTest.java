package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Several threads make random calls on one context. {@code -Dkiln.test.seed} is the first seed. */
class RandomCallsTest {
  private static final long FIRST_SEED = Long.getLong("kiln.test.seed", 1);
  private static final int THREADS = 4;
  private static final int STEPS = 400;
  private static final int SHARE = 333;

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void everyAnswerIsTheModels(Device device) {
    runSeeds(device);
  }

  @ParameterizedTest
  @MethodSource("dev.kilncl.runtime.TestDevices#treatments()")
  void everyHandleIsReleasedOnce(DeviceInfo info) {
    WatchedDriver driver = WatchedDriver.thrifty(info);
    runSeeds(driver.device());
    driver.assertBalanced();
  }

  private static void runSeeds(Device device) {
    DeviceContext context = DeviceContext.open(device);
    for (long seed = FIRST_SEED; seed < FIRST_SEED + TestDevices.ROUNDS; seed++) {
      try {
        run(context, seed);
      } catch (Exception | AssertionError e) {
        throw new AssertionError("Failed with -Dkiln.test.seed=" + seed + " on " + device, e);
      }
    }
    context.close();
    assertThat(context.stats().liveHandles()).isEqualTo(0);
  }

  private static void run(DeviceContext context, long seed) throws Exception {
    try (DeviceQueue queue = context.newQueue();
        DeviceInts shared = context.ints(THREADS * SHARE)) {
      TestDevices.inParallel(
          THREADS,
          thread -> {
            DeviceInts share = shared.slice(thread * SHARE, (thread + 1) * SHARE);
            new RandomUser(seed * THREADS + thread, context.retain(), queue, share).run(STEPS);
          });
    }
    assertThat(context.stats().deviceBytes()).isEqualTo(0);
  }
}
