package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.TestDevices.message;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class QueueTest {
  private static final Duration BRIEF = Duration.ofMillis(20);

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void transfersOverlapARunningKernel(Device device) {
    int[] values = IntStream.range(0, 3_000_000).toArray();
    try (DeviceContext context = DeviceContext.open(device);
        Holding holding = new Holding(context, null);
        DeviceInts array = context.upload(values)) {
      assertThat(array.download()).isEqualTo(values);

      assertThrows(KilnTimeoutException.class, () -> context.finish(BRIEF));
      holding.release();
      context.finish();
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void launchesOnAnotherQueueOverlapARunningKernel(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceQueue queue = context.newQueue()) {
      FixtureLauncher kernels = new FixtureLauncher(queue);
      // NVIDIA's driver loads a program only while the context is idle.
      kernels.increment(1, new int[1], new int[1]);
      kernels.divide(1, new int[] {1}, new int[1]);
      try (Holding holding = new Holding(context, null);
          DeviceInts array = context.ints(100_000)) {
        kernels.increment(array.length(), array, array);
        assertThat(array.get(99_999)).isEqualTo(1);
        assertThrows(ArithmeticException.class, () -> kernels.divide(1, new int[1], new int[1]));
        queue.finish();

        assertThrows(KilnTimeoutException.class, () -> context.finish(BRIEF));
        holding.release();
        context.finish();
      }
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aLaunchWaitsForTheWriterOfItsInputOnAnotherQueue(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceQueue queue = context.newQueue();
        DeviceInts out = context.ints(1)) {
      FixtureLauncher kernels = new FixtureLauncher(queue);
      kernels.increment(1, out, out);
      try (Holding holding = new Holding(context, null)) {
        kernels.increment(1, holding.held, out);

        assertThat(message(KilnTimeoutException.class, () -> queue.finish(BRIEF)))
            .contains("the kernel ");
        holding.release();
        assertThat(out.get(0)).isEqualTo(Holding.RESULT + 1);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aLaunchWaitsForTheReaderOfItsOutputOnAnotherQueue(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceQueue queue = context.newQueue();
        DeviceInts shared = context.upload(new int[] {10});
        DeviceInts out = context.ints(1)) {
      new FixtureLauncher(context).increment(1, out, out);
      try (Holding holding = new Holding(context, null)) {
        new FixtureLauncher(context).increment(1, shared, out);
        new FixtureLauncher(queue).increment(1, shared, shared);
        assertThrows(KilnTimeoutException.class, () -> queue.finish(BRIEF));
        holding.release();
      }
      assertThat(out.get(0)).isEqualTo(11);
      assertThat(shared.get(0)).isEqualTo(11);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void launchesThatAlternateBetweenQueuesRunInOrder(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceQueue queue = context.newQueue();
        DeviceInts array = context.ints(50_000)) {
      List<FixtureLauncher> launchers =
          List.of(new FixtureLauncher(context), new FixtureLauncher(queue));
      for (int round = 0; round < 600; round++) {
        launchers.get(round % 2).increment(array.length(), array, array);
      }
      assertThat(IntStream.of(array.download()).distinct().toArray()).isEqualTo(new int[] {600});
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aFaultMarksWhatOtherQueuesAndCopiesComputeFromIt(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceQueue queue = context.newQueue()) {
      DeviceInts faulted = context.ints(1);
      DeviceInts derived = context.ints(1);
      DeviceInts copied = context.ints(1);
      new FixtureLauncher(context).divide(1, context.ints(1), faulted);
      new FixtureLauncher(queue).increment(1, faulted, derived);
      copied.copyFrom(derived);

      queue.finish();
      assertThrows(ArithmeticException.class, copied::download);
      context.finish();
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aClosedQueueRefusesWorkAndLeavesItsFaultsToTheContext(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceQueue queue = context.newQueue();
      FixtureLauncher kernels = new FixtureLauncher(queue);
      kernels.divide(1, context.ints(1), context.ints(1));
      queue.close();
      queue.close();

      assertThat(message(IllegalStateException.class, () -> kernels.series(1)))
          .isEqualTo("The queue is closed");
      assertThrows(IllegalStateException.class, queue::finishAsync);
      assertThrows(IllegalStateException.class, () -> new FixtureLauncher(queue));
      assertThrows(ArithmeticException.class, context::finish);
    }
  }

  @Test
  void allDevicesWorkAtOnce() throws Exception {
    List<Device> devices = new ArrayList<>(Device.all());
    devices.addAll(List.of(TestDevices.openCl(), Device.jvm()));
    TestDevices.inParallel(
        devices.size(),
        thread -> {
          try (DeviceContext context = DeviceContext.open(devices.get(thread));
              DeviceInts array = context.upload(new int[] {thread, thread})) {
            FixtureLauncher kernels = new FixtureLauncher(context);
            for (int round = 0; round < 100; round++) {
              kernels.increment(2, array, array);
            }
            assertThat(kernels.sum(2, array)).isEqualTo(2L * thread + 200);
          }
        });
  }
}
