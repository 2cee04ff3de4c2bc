package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** However many faults wait, each spoilt array throws. */
class ManyFaultsTest {
  private static final int MANY = 2000;

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void eachArrayAndEachSliceThrowsItsOwn(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts zero = context.ints(1);
      DeviceInts whole = context.ints(MANY);
      List<DeviceInts> outs = new ArrayList<>();
      for (int k = 0; k < MANY; k++) {
        outs.add(k % 2 == 0 ? context.ints(1) : whole.slice(k, k + 1));
        kernels.divide(1, zero, outs.get(k));
      }
      assertThat(whole.slice(0, 1).get(0)).isEqualTo(0);
      for (DeviceInts out : outs) {
        assertThat(assertThrows(ArithmeticException.class, out::download).getSuppressed())
            .isEmpty();
      }
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void faultsThatFollowFromAnotherStayApart(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts spoilt = context.ints(1);
      kernels.divide(1, spoilt, spoilt);
      List<DeviceInts> outs = new ArrayList<>();
      for (int k = 0; k < 100; k++) {
        outs.add(context.ints(1));
        kernels.divide(1, spoilt, outs.get(k));
      }
      outs.forEach(out -> assertThrows(ArithmeticException.class, out::download));
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void faultsThatAFutureCarriesTogetherStayApart(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device)) {
      List<DeviceInts> outs = List.of(context.ints(1), context.ints(1), context.ints(1));
      outs.forEach(out -> new FixtureLauncher(context).divide(1, out, out));
      assertThat(FinishAsyncTest.faultOf(context.finishAsync()).getSuppressed()).hasLength(2);
      outs.forEach(out -> assertThrows(ArithmeticException.class, out::download));
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aLoopOnOneArrayThrowsOnceAndCountsTheRest(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts zero = context.ints(1);
      DeviceInts out = context.ints(1);
      for (int k = 0; k < MANY; k++) {
        kernels.divide(1, zero, out);
      }
      assertThat(count(assertThrows(ArithmeticException.class, out::download))).isEqualTo(MANY);
      context.finish();
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void faultsOnClosedArraysAreAllCountedAtFinish(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      for (int k = 0; k < MANY; k++) {
        try (DeviceInts out = context.ints(1)) {
          kernels.divide(1, out, out);
        }
      }
      assertThat(count(assertThrows(ArithmeticException.class, context::finish))).isEqualTo(MANY);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void faultsThatPassThroughOneScratchArrayAllArrive(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceInts scratch = context.ints(1);
      List<DeviceInts> outs = new ArrayList<>();
      for (int k = 0; k < 100; k++) {
        DeviceInts in = context.ints(1);
        new FixtureLauncher(context).divide(1, in, in);
        scratch.copyFrom(in);
        outs.add(context.ints(1));
        outs.get(k).copyFrom(scratch);
      }
      context.ints(1).get(0);
      outs.forEach(out -> assertThrows(ArithmeticException.class, out::download));
    }
  }

  private static long count(Throwable fault) {
    if (!(fault instanceof ArithmeticException)) {
      return Long.parseLong(fault.toString().replaceAll("and (\\d+) more faults?", "$1"));
    }
    long count = 1;
    assertThat(fault.getSuppressed().length).isAtMost(17);
    for (Throwable each : fault.getSuppressed()) {
      count += count(each);
    }
    return count;
  }
}
