package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LaunchTest {
  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void anyExtentWorksAndOtherElementsKeepTheirValues(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      for (int n : new int[] {0, 1, 257, 100_003}) {
        float[] x = new float[n + 1];
        float[] y = new float[n + 1];
        Arrays.fill(x, 3);
        Arrays.fill(y, 1);
        float[] expected = y.clone();
        Arrays.fill(expected, 0, n, 7);
        new FixtureLauncher(context).saxpy(n, 2, x, y);
        assertThat(Arrays.mismatch(y, expected)).isEqualTo(-1);
      }
      assertThat(context.stats().deviceBytes()).isEqualTo(0);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void twoIndicesFollowTheAxes(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      int[] out = new int[301 * 67];
      new FixtureLauncher(context).place(301, 67, new int[67], out);
      assertThat(out)
          .isEqualTo(IntStream.range(0, out.length).map(k -> 1000 * (k / 67) + k % 67).toArray());
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void scalarsOfEveryTypeArrive(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      assertThat(
              new FixtureLauncher(context)
                  .scalars(true, (byte) -2, (short) -3, (char) 65_000, -5, -6L << 40, -7f, 8e12))
          .isEqualTo(new long[] {1, -2, -3, 65_000, -5, -6L << 40, -7, 8_000_000_000_000L});
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void reductionsFoldEveryPiece(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      for (long n : new long[] {0, 1, 1025, (1 << 23) + 77}) {
        assertThat(kernels.series(n)).isEqualTo(n * (n - 1) / 2);
      }
      assertThat(kernels.sum(3, new int[] {1, 2, 3, 4})).isEqualTo(6);
      assertThat(kernels.sum(2, context.upload(new int[] {1, 2, 3, 4}).slice(2, 4))).isEqualTo(7);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void slicesAndAliasesShareElements(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      int[] twice = {1, 2, 3};
      kernels.increment(3, twice, twice);
      assertThat(twice).isEqualTo(new int[] {2, 3, 4});

      DeviceInts array = context.upload(new int[] {1, 2, 3, 4, 5});
      kernels.increment(2, array.slice(0, 2), array.slice(2, 5));
      kernels.increment(2, array.slice(1, 3), array.slice(1, 3));
      assertThat(array.download()).isEqualTo(new int[] {1, 3, 3, 3, 5});
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void wrongArgumentsAreNamed(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceContext other = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      DeviceInts in = context.ints(1);
      DeviceInts closed = context.ints(1);
      closed.close();
      assertThat(assertThrows(NullPointerException.class, () -> kernels.increment(1, in, null)))
          .hasMessageThat()
          .isEqualTo("out is null (in Fixture.increment)");
      assertThat(assertThrows(IllegalArgumentException.class, () -> kernels.increment(-1, in, in)))
          .hasMessageThat()
          .contains("extent of i");
      assertThat(assertThrows(IllegalStateException.class, () -> kernels.increment(1, in, closed)))
          .hasMessageThat()
          .contains("out is closed");
      assertThat(
              assertThrows(
                  IllegalArgumentException.class, () -> kernels.increment(1, in, other.ints(1))))
          .hasMessageThat()
          .contains("out belongs to another context");
      assertThrows(KilnException.class, () -> kernels.increment(1, in, new byte[1]));
      in.close();
      assertThat(context.stats().deviceBytes()).isEqualTo(0);
    }
  }

  @Test
  void onlyWhatMustMoveIsCopied() {
    assertThat(traffic(kernels -> kernels.saxpy(10, 1, new float[10], new float[10])))
        .containsExactly(80L, 40L)
        .inOrder();
    assertThat(traffic(kernels -> kernels.increment(10, new int[10], new int[10])))
        .containsExactly(40L, 40L)
        .inOrder();
    assertThat(traffic(kernels -> kernels.increment(9, new int[10], new int[10])))
        .containsExactly(80L, 40L)
        .inOrder();
    assertThat(traffic(kernels -> kernels.place(1, 10, new int[10], new int[10])))
        .containsExactly(40L, 40L)
        .inOrder();
    assertThat(traffic(kernels -> kernels.sum(10, new int[10]))).containsExactly(40L, 0L).inOrder();
  }

  private static List<Long> traffic(Consumer<FixtureLauncher> launch) {
    try (DeviceContext context = DeviceContext.open(TestDevices.openCl())) {
      launch.accept(new FixtureLauncher(context));
      return List.of(context.stats().bytesUploaded(), context.stats().bytesDownloaded());
    }
  }

  @Test
  void repeatingASafeLaunchOnlyEnqueues() {
    WatchedDriver driver = new WatchedDriver();
    try (DeviceContext context = DeviceContext.open(driver.device());
        DeviceInts array = context.ints(8)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      kernels.increment(8, array, array);
      List<String> costs =
          List.of("setScalar", "setBuffer", "createBuffer", "createKernel", "read");
      List<Integer> before = costs.stream().map(driver::calls).toList();
      kernels.increment(8, array, array);
      context.finish();
      assertThat(costs.stream().map(driver::calls).toList()).isEqualTo(before);
      assertThat(array.get(7)).isEqualTo(2);
    }
  }

  @Test
  void aProgramIsBuiltOnceForAllThreadsAndLaunchers() throws Exception {
    WatchedDriver driver = new WatchedDriver();
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      TestDevices.inParallel(
          16,
          thread -> {
            for (int round = 0; round < 20; round++) {
              assertThat(new FixtureLauncher(context).sum(2, new int[] {thread, round}))
                  .isEqualTo(thread + round);
            }
          });
      assertThat(driver.calls("build")).isEqualTo(1);
      assertThat(context.stats().programsBuilt()).isEqualTo(1);
    }
  }

  @Test
  void aFailedBuildThrowsItsLogEachTime() {
    try (DeviceContext context = DeviceContext.open(TestDevices.openCl())) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      long handles = context.stats().liveHandles();
      for (int attempt = 0; attempt < 2; attempt++) {
        KilnException failure = assertThrows(KilnException.class, () -> kernels.broken(1));
        assertThat(failure).hasMessageThat().contains("Fixture.broken");
        assertThat(failure).hasMessageThat().contains("an_undeclared_name");
      }
      assertThat(context.stats().liveHandles()).isEqualTo(handles);
      assertThat(kernels.series(4)).isEqualTo(6);
    }
  }

  @Test
  void aDeviceWithoutDoublesRefusesOnlyKernelsThatNeedThem() {
    try (DeviceContext context =
        DeviceContext.open(new WatchedDriver(TestDevices.asDiscreteGpu(false)).device())) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      assertThat(
              assertThrows(
                  KilnException.class,
                  () -> kernels.scalars(true, (byte) 0, (short) 0, 'c', 0, 0, 0, 0)))
          .hasMessageThat()
          .contains("needs double precision");
      assertThat(kernels.series(4)).isEqualTo(6);
    }
  }

  @Test
  void theJvmDeviceRefusesAWriteToPartlyOverlappingSlices() {
    try (DeviceContext context = DeviceContext.open(Device.jvm());
        DeviceInts array = context.ints(4)) {
      assertThat(
              assertThrows(
                  IllegalArgumentException.class,
                  () -> new FixtureLauncher(context).increment(1, array, array.slice(2, 4))))
          .hasMessageThat()
          .contains("in and out overlap in part");
    }
  }
}
