package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.memory.Ownership;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Launches kernels on new arrays, a million times or as often as its argument says, and fails
 * unless handles and memory stay flat. {@link SoakTest} has the JVM options that it needs.
 */
final class Soak {
  private static final int SAMPLES = 20;

  /** The samples before this one are left to the JIT compiler and to pools that fill. */
  private static final int WARM = 5;

  private static final int LAUNCHES_PER_ROUND = 10;
  private static final int LENGTH = 256;

  /** How full the pool of buffers gets depends on timing. */
  private static final int SPARE_HANDLES = 256;

  private static final long SPARE_HEAP_KIB = 1 << 10;
  private static final long SPARE_RESIDENT_KIB = 16 << 10;

  private record Sample(long kilnHandles, int driverHandles, long heapKib, long residentKib) {}

  private final WatchedDriver driver = new WatchedDriver();
  private final DeviceContext context = DeviceContext.open(driver.device());
  private final DeviceQueue queue = context.newQueue();
  private final FixtureLauncher onMain = new FixtureLauncher(context);
  private final FixtureLauncher onQueue = new FixtureLauncher(queue);

  private Soak() {}

  public static void main(String[] arguments) throws IOException {
    int launches = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1_000_000;
    new Soak().run(Math.max(1, launches / LAUNCHES_PER_ROUND / SAMPLES));
    System.out.println("flat");
  }

  private void run(int roundsPerSample) throws IOException {
    System.out.println(context.device());
    String row = "%10s %14s %16s %10s %14s%n";
    System.out.printf(
        row, "launches", "Kiln's handles", "driver's handles", "heap KiB", "resident KiB");
    List<Sample> samples = new ArrayList<>();
    for (int round = 1; round <= SAMPLES * roundsPerSample; round++) {
      launchTenTimes(round);
      if (round % roundsPerSample == 0) {
        Sample sample = sample();
        samples.add(sample);
        System.out.printf(
            row,
            round * LAUNCHES_PER_ROUND,
            sample.kilnHandles(),
            sample.driverHandles(),
            sample.heapKib(),
            sample.residentKib());
      }
    }
    context.close();
    driver.assertBalanced();
    assertFlat(samples.get(WARM), samples.subList(WARM, SAMPLES));
  }

  private void launchTenTimes(int round) {
    int length = LENGTH + round % 64;
    int[] values = new int[length];
    values[0] = round;
    onMain.increment(length, values, values);
    try (DeviceInts in = context.upload(values);
        DeviceInts out = context.ints(length);
        DeviceInts tail = out.slice(1, length)) {
      for (int i = 0; i < 3; i++) {
        onMain.increment(length, in, out);
        onQueue.increment(length, out, in);
      }
      onQueue.divide(length, in, out);
      if (round % 16 == 0) {
        tail.fill(0);
        onQueue.divide(length - 1, tail, tail);
        assertThrows(ArithmeticException.class, queue::finish);
      } else {
        onQueue.increment(length - 1, tail, tail);
      }
      if (round % 16 == 8) {
        queue.finishAsync().join();
      }
      assertThat(onMain.sum(length, in)).isEqualTo(round + 7L * length);
    }
    if (round % 8 == 0) {
      try (DeviceContext scope = context.scope()) {
        int[][] jagged = {values, {1}};
        assertThat(scope.uploadValue(jagged).download()).isEqualTo(jagged);
        assertThat(scope.upload(values).reshape(1, length).download()[0]).isEqualTo(values);
      }
    }
    if (round % 8 == 4) {
      // The first round makes this zero.
      values[1] = 101;
      assertThrows(ArithmeticException.class, () -> ProgramFixture.run(context, values, 2));
      Arrays.fill(values, 10);
      assertThat(ProgramFixture.run(context, values, 3)).isEqualTo(30L * length);
    }
    if (round % 64 == 0) {
      // Left to the collector.
      context.ints(length);
      context.uploadValue(new int[2][length]);
    }
  }

  private Sample sample() throws IOException {
    context.finish();
    Eventually.assertCollectedTo("the bytes in use", 0L, () -> context.stats().deviceBytes());
    Ownership.collect();
    Runtime jvm = Runtime.getRuntime();
    long heapKib = (jvm.totalMemory() - jvm.freeMemory()) >> 10;
    return new Sample(context.stats().liveHandles(), driver.liveHandles(), heapKib, residentKib());
  }

  private static void assertFlat(Sample first, List<Sample> samples) {
    for (Sample each : samples) {
      assertWithMessage("Kiln's handles").that(each.kilnHandles()).isEqualTo(first.kilnHandles());
      assertWithMessage("the driver's handles")
          .that(each.driverHandles())
          .isAtMost(first.driverHandles() + SPARE_HANDLES);
    }
    // A leak raises even the least of the last samples, as a passing peak does not.
    List<Sample> last = samples.subList(samples.size() - 3, samples.size());
    assertWithMessage("the heap in KiB")
        .that(last.stream().mapToLong(Sample::heapKib).min().orElseThrow())
        .isAtMost(first.heapKib() + SPARE_HEAP_KIB);
    assertWithMessage("resident memory in KiB")
        .that(last.stream().mapToLong(Sample::residentKib).min().orElseThrow())
        .isAtMost(first.residentKib() + SPARE_RESIDENT_KIB);
  }

  private static long residentKib() throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
      if (line.startsWith("VmRSS:")) {
        return Long.parseLong(line.replaceAll("\\D", ""));
      }
    }
    throw new IOException("/proc/self/status has no VmRSS");
  }
}
