package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import dev.kilncl.runtime.internal.bridge.Workspace;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag(Rig.EVERY_DRIVER)
class SortTest {
  private static final double[] EDGES = {
    0.0,
    -0.0,
    Double.NaN,
    Double.longBitsToDouble(-1),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    -Float.MIN_VALUE,
    -Float.MAX_VALUE,
    1,
    -1
  };

  @OnEachRig
  void intsEndInJavasOrder(Rig rig) {
    for (int n : rig.lengths(5123)) {
      int[] keys =
          new Random(n).ints(n).map(v -> v % 7 == 0 ? Integer.MAX_VALUE + v % 2 : v).toArray();
      try (DeviceInts sorted = rig.context().upload(keys)) {
        rig.algorithms().sort(sorted);
        Arrays.parallelSort(keys);
        Data.assertSame(sorted.download(), keys);
      }
    }
  }

  @OnEachRig
  void equalKeysKeepTheirOrder(Rig rig) {
    for (int n : rig.lengths(5123)) {
      int[] keys =
          new Random(n)
              .ints(n, -3, 3)
              .map(v -> v == 0 ? Integer.MAX_VALUE : v * 0x01020304)
              .toArray();
      long[] pairs = IntStream.range(0, n).mapToLong(i -> (long) keys[i] << 32 | i).toArray();
      Arrays.parallelSort(pairs);
      try (DeviceInts sorted = rig.context().upload(keys);
          DeviceInts values = rig.context().upload(IntStream.range(0, n).toArray())) {
        rig.algorithms().sort(sorted, values);
        Data.assertSame(
            sorted.download(), LongStream.of(pairs).mapToInt(p -> (int) (p >> 32)).toArray());
        Data.assertSame(values.download(), LongStream.of(pairs).mapToInt(p -> (int) p).toArray());
      }
    }
  }

  @OnEachRig
  void otherKeysEndInJavasOrderAndKeepTheirBits(Rig rig) {
    // The kernels for groups are those that sort ints.
    for (int n :
        rig.isSimulated() ? new int[] {rig == Rig.CORES ? 99 : 0} : new int[] {0, 1, 6001}) {
      double[] doubles = edgy(n);
      float[] floats = Data.floats(doubles);
      long[] longs = DoubleStream.of(doubles).mapToLong(Double::doubleToRawLongBits).toArray();
      try (DeviceDoubles a = rig.context().upload(doubles);
          DeviceFloats b = rig.context().upload(floats);
          DeviceLongs c = rig.context().upload(longs)) {
        rig.algorithms().sort(b);
        rig.algorithms().sort(c);
        Arrays.sort(doubles);
        Arrays.sort(floats);
        Arrays.sort(longs);
        Data.assertSame(b.download(), floats);
        Data.assertSame(c.download(), longs);
        Refusals.onDoubles(
            rig,
            () -> {
              rig.algorithms().sort(a);
              Data.assertSame(a.download(), doubles);
              Data.assertSame(
                  DoubleStream.of(a.download())
                      .mapToLong(Double::doubleToRawLongBits)
                      .sorted()
                      .toArray(),
                  longs);
            });
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CORES", "JVM"})
  void anyKeysCarryAnyValues(Rig rig) {
    int n = 120;
    double[] doubles = edgy(n);
    float[] floats = Data.floats(doubles);
    long[] longs = DoubleStream.of(doubles).mapToLong(Double::doubleToRawLongBits).toArray();
    int[] ints = LongStream.of(longs).mapToInt(v -> (int) (v >> 32)).toArray();
    DeviceContext context = rig.context();
    byte[] bytes = new byte[n];
    IntStream.range(0, n).forEach(i -> bytes[i] = (byte) i);
    try (DeviceDoubles keys = context.upload(doubles);
        DeviceBytes values = context.upload(bytes)) {
      Refusals.onDoubles(
          rig,
          () -> {
            rig.algorithms().sort(keys, values);
            assertMoved(
                (i, j) -> Double.compare(doubles[i], doubles[j]),
                doubles,
                keys.download(),
                bytes,
                values.download());
          });
    }
    try (DeviceFloats keys = context.upload(floats);
        DeviceLongs values = context.upload(longs)) {
      rig.algorithms().sort(keys, values);
      assertMoved(
          (i, j) -> Float.compare(floats[i], floats[j]),
          floats,
          keys.download(),
          longs,
          values.download());
    }
    try (DeviceLongs keys = context.upload(longs);
        DeviceBytes values = context.upload(bytes)) {
      rig.algorithms().sort(keys, values);
      assertMoved(
          (i, j) -> Long.compare(longs[i], longs[j]),
          longs,
          keys.download(),
          bytes,
          values.download());
    }
    try (DeviceInts keys = context.upload(ints);
        DeviceDoubles values = context.upload(doubles)) {
      Refusals.onDoubles(
          rig,
          () -> {
            rig.algorithms().sort(keys, values);
            assertMoved(
                (i, j) -> Integer.compare(ints[i], ints[j]),
                ints,
                keys.download(),
                doubles,
                values.download());
          });
    }
  }

  @OnEachRig
  void aSliceIsSortedAlone(Rig rig) {
    int[] keys = new Random(5).ints(100).toArray();
    try (DeviceInts all = rig.context().upload(keys);
        DeviceInts slice = all.slice(3, 90)) {
      rig.algorithms().sort(slice);
      Arrays.sort(keys, 3, 90);
      Data.assertSame(all.download(), keys);
    }
  }

  @Test
  void theJvmDeviceRunsAGpusKernelsToo() {
    int[] keys = new Random(6).ints(5200).toArray();
    try (DeviceInts sorted = Rig.JVM.context().upload(keys)) {
      new Algorithms(Workspace.of(Rig.JVM.context()), Form.CHAINED).sort(sorted);
      Arrays.sort(keys);
      Data.assertSame(sorted.download(), keys);
    }
  }

  private static double[] edgy(int n) {
    Random random = new Random(n);
    return DoubleStream.generate(
            () ->
                random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextGaussian())
        .limit(n)
        .toArray();
  }

  private static void assertMoved(
      Comparator<Integer> byKey,
      Object keys,
      Object sortedKeys,
      Object values,
      Object sortedValues) {
    List<Integer> order = IntStream.range(0, Array.getLength(keys)).boxed().sorted(byKey).toList();
    for (int i = 0; i < order.size(); i++) {
      assertThat(Array.get(sortedKeys, i)).isEqualTo(Array.get(keys, order.get(i)));
      assertThat(Array.get(sortedValues, i)).isEqualTo(Array.get(values, order.get(i)));
    }
  }
}
