package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScopeTest {
  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void closingClosesWhatWasMadeThroughIt(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceInts outside = context.upload(new int[] {1, 2})) {
      DeviceContext scope = context.scope();
      DeviceContext inner = scope.scope();
      DeviceInts own = scope.ints(2);
      DeviceInts slice = own.slice(0, 1);
      DeviceInts kept = inner.ints(2).retain();
      DeviceQueue queue = scope.newQueue();
      DeviceValue<int[][]> value = scope.uploadValue(new int[3][4]);
      FixtureLauncher kernels = new FixtureLauncher(scope);
      kernels.increment(2, outside, kept);
      assertThat(scope.owns(outside)).isTrue();
      scope.close();

      assertThat(
              List.of(
                  scope.isClosed(),
                  inner.isClosed(),
                  own.isClosed(),
                  slice.isClosed(),
                  queue.isClosed(),
                  value.isClosed()))
          .doesNotContain(false);
      assertThat(context.isClosed()).isFalse();
      assertThat(kept.download()).isEqualTo(new int[] {2, 3});
      kept.close();
      context.finish();
      assertThat(context.stats().deviceBytes()).isEqualTo(2 * Integer.BYTES);
      assertThat(assertThrows(IllegalStateException.class, () -> scope.ints(1)))
          .hasMessageThat()
          .isEqualTo("The scope is closed");
      assertThrows(IllegalStateException.class, () -> kernels.increment(2, outside, outside));
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void itEndsWithItsContext(Device device) {
    DeviceContext context = DeviceContext.open(device);
    try (DeviceContext scope = context.scope()) {
      DeviceQueue queue = scope.newQueue();
      DeviceInts array = scope.ints(1);
      context.close();
      assertThat(scope.isClosed()).isTrue();
      assertThat(queue.isClosed()).isTrue();
      assertThrows(IllegalStateException.class, array::download);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void nothingEscapesAThreadThatClosesIt(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device)) {
      for (int round = 0; round < 50; round++) {
        DeviceContext scope = context.scope();
        TestDevices.inParallel(
            3,
            thread -> {
              List<DeviceInts> held = new ArrayList<>();
              assertThrows(
                  IllegalStateException.class,
                  () -> {
                    while (true) {
                      held.add(scope.ints(1));
                      if (thread == 0 && held.size() == 5) {
                        scope.close();
                      }
                    }
                  });
            });
        assertThat(context.stats().deviceBytes()).isEqualTo(0);
      }
    }
  }
}
