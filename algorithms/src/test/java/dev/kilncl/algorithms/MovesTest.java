package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceQueue;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Gathers, scatters, and work on a further queue. */
class MovesTest {
  @OnEachRig
  void aScatterUndoesAGather(Rig rig) {
    Type.each(
        rig,
        1025,
        (type, n, scope) -> {
          List<Number> values = type.random(n, n);
          int[] order = IntStream.range(0, n).map(i -> (int) (i * 1_000_003L % n)).toArray();
          DeviceArray gathered = type.blank(scope, n);
          DeviceArray scattered = type.blank(scope, n + 1);
          rig.algorithms().gather(type.upload(scope, values), scope.upload(order), gathered);
          rig.algorithms().scatter(gathered, scope.upload(order), scattered);
          type.assertHolds(gathered, IntStream.of(order).mapToObj(values::get).toList());
          type.assertHolds(scattered, values);
        });
  }

  @OnEachRig
  void aPlaceOutsideTheArrayIsAFault(Rig rig) {
    try (DeviceContext scope = rig.context().scope()) {
      DeviceBytes out = scope.bytes(2);
      assertThrows(
          ArrayIndexOutOfBoundsException.class,
          () -> {
            rig.algorithms().gather(scope.bytes(3), scope.upload(new int[] {0, 3}), out);
            out.download();
          });
    }
  }

  @OnEachRig
  void aQueueTakesAllOfTheWorkAndLeavesNothing(Rig rig) {
    try (DeviceContext scope = rig.context().scope()) {
      int[] values = new Random(1).ints(20_000).toArray();
      DeviceInts keys = scope.upload(values);
      DeviceInts best = scope.ints(3);
      rig.context().finish();
      long bytes = scope.stats().deviceBytes();
      DeviceQueue queue = scope.newQueue();
      Algorithms algorithms = Algorithms.on(queue);
      algorithms.topK(keys, best, scope.ints(3));
      algorithms.sort(keys);
      queue.close();
      Arrays.sort(values);
      Data.assertSame(keys.download(), values);
      assertThat(best.get(2)).isEqualTo(values[values.length - 3]);
      assertThat(scope.stats().deviceBytes()).isAtMost(bytes + 3 * Integer.BYTES);
      assertThrows(IllegalStateException.class, () -> algorithms.sort(keys));
    }
  }
}
