package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FaultTest {
  private static final int[] ZERO_AT_2 = {1, 2, 0, 4};
  private static final String BY_ZERO = "/ by zero (in Fixture.divide at i = 2)";

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aLaunchOnJavaArraysThrowsAtOnce(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      Throwable fault =
          assertThrows(
              ArrayIndexOutOfBoundsException.class,
              () -> kernels.saxpy(4, 1, new float[3], new float[4]));
      assertThat(fault)
          .hasMessageThat()
          .isEqualTo("Index 3 out of bounds for length 3 (in Fixture.saxpy at i = 3)");
      assertThat(fault.getStackTrace()[0].getMethodName()).isEqualTo("saxpy");
      assertThat(fault.getStackTrace()[0].getFileName()).isEqualTo("Fixture.java");
      assertThat(
              assertThrows(
                  ArrayIndexOutOfBoundsException.class,
                  () -> kernels.saxpy(1, 1, new float[0], new float[1])))
          .hasMessageThat()
          .startsWith("Index 0 out of bounds for length 0");
      assertThat(context.stats().deviceBytes()).isEqualTo(0);
    }
  }

  @Test
  void aFaultedOpenClLaunchLeavesJavaArraysAlone() {
    try (DeviceContext context = DeviceContext.open(TestDevices.openCl())) {
      int[] out = {9, 9, 9, 9};
      assertThrows(
          ArithmeticException.class, () -> new FixtureLauncher(context).divide(4, ZERO_AT_2, out));
      assertThat(out).isEqualTo(new int[] {9, 9, 9, 9});
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void theFirstReadThrowsWithTheKernelsFramesAboveTheReaders(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceInts in = context.upload(ZERO_AT_2);
      DeviceInts out = context.ints(4);
      new FixtureLauncher(context).divide(4, in, out);
      assertThat(in.download()).isEqualTo(ZERO_AT_2);
      Throwable fault = assertThrows(ArithmeticException.class, out::download);
      assertThat(fault).hasMessageThat().isEqualTo(BY_ZERO);
      List<String> methods =
          Stream.of(fault.getStackTrace()).map(StackTraceElement::getMethodName).toList();
      assertThat(methods.subList(0, 2)).containsExactly("quotient", "divide").inOrder();
      assertThat(methods).containsAtLeast("download", "assertThrows").inOrder();
      assertThat(out.download()).hasLength(4);
      context.finish();
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void marksFollowTheDataThroughClosedArrays(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts first = context.ints(4);
      DeviceInts second = context.ints(4);
      DeviceInts third = context.ints(4);
      kernels.divide(4, context.upload(ZERO_AT_2), first);
      kernels.increment(4, first, second);
      first.close();
      assertThat(kernels.sum(4, third)).isEqualTo(0);
      kernels.increment(4, second, third);
      assertThat(assertThrows(ArithmeticException.class, () -> kernels.sum(4, third)))
          .hasMessageThat()
          .isEqualTo(BY_ZERO);
      assertThat(second.download()).hasLength(4);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aLaterFaultOnMarkedDataIsSuppressed(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts first = context.ints(4);
      DeviceInts second = context.ints(4);
      kernels.divide(4, context.upload(ZERO_AT_2), first);
      kernels.divide(4, first, second);
      Throwable fault = assertThrows(ArithmeticException.class, () -> second.get(0));
      assertThat(fault).hasMessageThat().isEqualTo(BY_ZERO);
      assertThat(fault.getSuppressed()).hasLength(1);
      assertThat(first.download()).hasLength(4);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void onlyTheLaunchingThreadsFinishThrows(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceInts out = context.ints(8);
      new FixtureLauncher(context).divide(4, context.upload(ZERO_AT_2), out.slice(0, 4));
      TestDevices.inParallel(
          1,
          thread -> {
            context.finish();
            assertThat(out.slice(4, 8).download()).isEqualTo(new int[4]);
          });
      assertThat(assertThrows(ArithmeticException.class, context::finish))
          .hasMessageThat()
          .isEqualTo(BY_ZERO);
      assertThat(out.download()).hasLength(8);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void closingThrowsAFaultThatNobodySawAndStillFrees(Device device) {
    DeviceContext context = DeviceContext.open(device);
    new FixtureLauncher(context).divide(4, context.upload(ZERO_AT_2), context.ints(4));
    assertThat(assertThrows(ArithmeticException.class, context::close))
        .hasMessageThat()
        .isEqualTo(BY_ZERO);
    assertThat(context.stats().liveHandles()).isEqualTo(0);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aFaultOutlivesMoreLaunchesThanThereAreSlots(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts bad = context.ints(4);
      DeviceInts good = context.upload(new int[] {10});
      DeviceInts counter = context.ints(1);
      kernels.divide(4, context.upload(ZERO_AT_2), bad);
      for (int i = 0; i < 1500; i++) {
        kernels.increment(1, counter, counter);
      }
      for (int i = 0; i < 600; i++) {
        kernels.divide(1, good, good);
      }
      assertThat(good.get(0)).isEqualTo(10);
      assertThat(counter.get(0)).isEqualTo(1500);
      assertThrows(ArithmeticException.class, bad::download);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void threadsGetOnlyTheirOwnFaults(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      TestDevices.inParallel(
          8,
          thread -> {
            int[] divisors = new int[8];
            Arrays.fill(divisors, 50);
            divisors[thread] = thread % 2;
            try (DeviceInts in = context.upload(divisors);
                DeviceInts out = context.ints(8)) {
              for (int round = 0; round < 100; round++) {
                kernels.divide(8, in, out);
                if (thread % 2 == 0) {
                  assertThat(
                          assertThrows(
                              ArithmeticException.class,
                              round % 2 == 0 ? context::finish : out::download))
                      .hasMessageThat()
                      .endsWith("i = " + thread + ")");
                } else {
                  assertThat(kernels.sum(8, out)).isEqualTo(114);
                }
              }
            }
          });
    }
  }

  @Test
  void otherExceptionsOnTheJvmKeepTheirClassAndTheLowestIndexWins() {
    try (DeviceContext context = DeviceContext.open(Device.jvm())) {
      assertThat(
              assertThrows(
                  UnsupportedOperationException.class,
                  () -> new FixtureLauncher(context).broken(1 << 20)))
          .hasMessageThat()
          .isEqualTo("broken 0");
    }
  }
}
