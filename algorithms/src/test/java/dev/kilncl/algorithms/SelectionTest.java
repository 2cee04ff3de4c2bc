package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.DeviceBooleans;
import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Compaction and histograms. */
@Tag(Rig.EVERY_DRIVER)
class SelectionTest {
  @OnEachRig
  void compactionKeepsTheOrderAndTheRest(Rig rig) {
    for (int n : rig.lengths(1025)) {
      int[] values = new Random(n).ints(n).toArray();
      boolean[] marks = new boolean[n];
      IntStream.range(0, n).forEach(i -> marks[i] = values[i] % 3 != 0);
      int[] kept = IntStream.of(values).filter(v -> v % 3 != 0).toArray();
      try (DeviceInts in = rig.context().upload(values);
          DeviceBooleans keep = rig.context().upload(marks);
          DeviceInts out = rig.context().ints(kept.length + 1)) {
        out.fill(7);
        assertThat(rig.algorithms().compact(in, keep, out)).isEqualTo(kept.length);
        Data.assertSame(
            out.download(), IntStream.concat(IntStream.of(kept), IntStream.of(7)).toArray());
      }
    }
  }

  @OnEachRig
  void theOtherTypesCompact(Rig rig) {
    DeviceContext context = rig.context();
    try (DeviceBooleans keep = context.upload(new boolean[] {false, true, true});
        DeviceLongs longs = context.upload(new long[] {1, 2, 3, 0, 0});
        DeviceFloats floats = context.upload(new float[] {1, 2, 3, 0, 0});
        DeviceDoubles doubles = context.upload(new double[] {1, 2, 3, 0, 0})) {
      rig.algorithms().compact(longs.slice(0, 3), keep, longs.slice(3, 5));
      rig.algorithms().compact(floats.slice(0, 3), keep, floats.slice(3, 5));
      assertThat(longs.download()).isEqualTo(new long[] {1, 2, 3, 2, 3});
      assertThat(floats.download()).isEqualTo(new float[] {1, 2, 3, 2, 3});
      Refusals.onDoubles(
          rig,
          () -> {
            rig.algorithms().compact(doubles.slice(0, 3), keep, doubles.slice(3, 5));
            assertThat(doubles.download()).isEqualTo(new double[] {1, 2, 3, 2, 3});
          });
    }
  }

  @OnEachRig
  void histogramsLeaveOutValuesWithoutABin(Rig rig) {
    for (int n : rig.lengths(1025)) {
      for (int bins : new int[] {0, 7, 5000}) {
        int[] values = new Random(n).ints(n, -2, bins + 2).toArray();
        int[] expected = new int[bins];
        IntStream.of(values).filter(v -> v >= 0 && v < bins).forEach(v -> expected[v]++);
        try (DeviceInts in = rig.context().upload(values);
            DeviceInts counts = rig.context().ints(bins)) {
          counts.fill(9);
          rig.algorithms().histogram(in, counts);
          Data.assertSame(counts.download(), expected);
        }
      }
    }
  }

  @OnEachRig
  void bytesAreUnsignedAndFloatsFallInEqualBins(Rig rig) {
    float[] values = {
      -1, -1.5f, -0f, 0.99f, 1, Math.nextDown(3f), 3, Float.NaN, Float.POSITIVE_INFINITY
    };
    try (DeviceBytes bytes = rig.context().upload(new byte[] {-1, 0, -1, -128});
        DeviceFloats floats = rig.context().upload(values);
        DeviceInts counts = rig.context().ints(256);
        DeviceInts four = rig.context().ints(4)) {
      rig.algorithms().histogram(bytes, counts);
      rig.algorithms().histogram(floats, -1, 3, four);
      Data.assertSame(
          counts.download(),
          IntStream.range(0, 256).map(v -> v == 255 ? 2 : v % 128 == 0 ? 1 : 0).toArray());
      assertThat(four.download()).isEqualTo(new int[] {1, 2, 1, 1});
    }
  }

  @OnEachRig
  void aFloatOnAnEdgeStartsItsBin(Rig rig) {
    int bins = rig.isSimulated() ? 6000 : 50_000;
    for (int width : new int[] {1, 3}) {
      float[] edges =
          Data.floats(IntStream.range(0, bins).mapToDouble(i -> i * width - 7).toArray());
      try (DeviceFloats values = rig.context().upload(edges);
          DeviceInts counts = rig.context().ints(bins)) {
        rig.algorithms().histogram(values, -7, bins * width - 7, counts);
        Data.assertSame(counts.download(), IntStream.generate(() -> 1).limit(bins).toArray());
      }
    }
  }
}
