package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Folds and running sums. */
@Tag(Rig.EVERY_DRIVER)
class ScanTest {
  @OnEachRig
  void intsWrapAsInJava(Rig rig) {
    for (int n : rig.lengths(8195)) {
      int[] values = new Random(n).ints(n).toArray();
      int[] sums = values.clone();
      Arrays.parallelPrefix(sums, Integer::sum);
      try (DeviceInts in = rig.context().upload(values);
          DeviceInts out = rig.context().ints(n)) {
        rig.algorithms().inclusiveScan(in, out);
        Data.assertSame(out.download(), sums);
        rig.algorithms().exclusiveScan(in, in);
        Data.assertSame(
            in.download(), IntStream.range(0, n).map(i -> sums[i] - values[i]).toArray());
      }
    }
  }

  @OnEachRig
  void theOtherTypesScan(Rig rig) {
    for (int n : rig.lengths(1025)) {
      double[] values = Data.whole(n);
      double[] sums = values.clone();
      Arrays.parallelPrefix(sums, Double::sum);
      try (DeviceDoubles doubles = rig.context().upload(values);
          DeviceFloats floats = rig.context().upload(Data.floats(values));
          DeviceLongs longs =
              rig.context()
                  .upload(
                      DoubleStream.of(values).mapToLong(v -> (long) v * 0x1234567890L).toArray())) {
        rig.algorithms().inclusiveScan(floats, floats);
        rig.algorithms().exclusiveScan(longs, longs);
        Refusals.onDoubles(
            rig,
            () -> {
              rig.algorithms().inclusiveScan(doubles, doubles);
              Data.assertSame(doubles.download(), sums);
            });
        Data.assertSame(floats.download(), Data.floats(sums));
        Data.assertSame(
            longs.download(),
            IntStream.range(0, n)
                .mapToLong(i -> (long) (sums[i] - values[i]) * 0x1234567890L)
                .toArray());
      }
    }
  }

  @OnEachRig
  void slicesNeedNotBeAligned(Rig rig) {
    int[] values = new Random(1).ints(90).toArray();
    try (DeviceInts all = rig.context().upload(values);
        DeviceInts in = all.slice(1, 80);
        DeviceInts out = all.slice(1, 80)) {
      rig.algorithms().inclusiveScan(in, out);
      Arrays.parallelPrefix(values, 1, 80, Integer::sum);
      Data.assertSame(all.download(), values);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CORES", "JVM"})
  void foldsGiveWhatStreamsDo(Rig rig) {
    Algorithms algorithms = rig.algorithms();
    for (int n : new int[] {0, 1, 3001}) {
      DoubleSummaryStatistics whole = DoubleStream.of(Data.whole(n)).summaryStatistics();
      IntSummaryStatistics narrow = new Random(n).ints(n).summaryStatistics();
      LongSummaryStatistics wide = new Random(n).longs(n).summaryStatistics();
      try (DeviceInts a = rig.context().upload(new Random(n).ints(n).toArray());
          DeviceLongs b = rig.context().upload(new Random(n).longs(n).toArray());
          DeviceFloats c = rig.context().upload(Data.floats(Data.whole(n)));
          DeviceDoubles d = rig.context().upload(Data.whole(n))) {
        assertThat(new int[] {algorithms.sum(a), algorithms.min(a), algorithms.max(a)})
            .isEqualTo(new int[] {(int) narrow.getSum(), narrow.getMin(), narrow.getMax()});
        assertThat(new long[] {algorithms.sum(b), algorithms.min(b), algorithms.max(b)})
            .isEqualTo(new long[] {wide.getSum(), wide.getMin(), wide.getMax()});
        double[] expected = {whole.getSum(), whole.getMin(), whole.getMax()};
        assertThat(new double[] {algorithms.sum(c), algorithms.min(c), algorithms.max(c)})
            .isEqualTo(expected);
        Refusals.onDoubles(
            rig,
            () ->
                assertThat(new double[] {algorithms.sum(d), algorithms.min(d), algorithms.max(d)})
                    .isEqualTo(expected));
      }
    }
  }
}
