package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Distinct values, sums by key and sorted segments. */
@Tag(Rig.EVERY_DRIVER)
class GroupingTest {
  @OnEachRig
  void uniqueValuesAscendWhateverTheirOrder(Rig rig) {
    Type.each(
        rig,
        1025,
        (type, n, scope) -> {
          List<Number> values = type.random(n, n / 2);
          List<Number> sorted = values.stream().sorted(Type::compare).toList();
          List<Number> expected = sorted.stream().distinct().toList();
          for (List<Number> in : List.of(values, sorted)) {
            DeviceArray out = type.blank(scope, expected.size() + 1);
            ByType.numeric(
                type.upload(scope, in),
                out,
                (a, b) -> assertThat(rig.algorithms().unique(a, b)).isEqualTo(expected.size()),
                (a, b) -> assertThat(rig.algorithms().unique(a, b)).isEqualTo(expected.size()),
                (a, b) -> assertThat(rig.algorithms().unique(a, b)).isEqualTo(expected.size()),
                (a, b) -> assertThat(rig.algorithms().unique(a, b)).isEqualTo(expected.size()));
            type.assertHolds(out, expected);
          }
        });
  }

  @OnEachRig
  void oneFallAnywhereIsSeenAndAShortOutputStaysAsItIs(Rig rig) {
    int n = LocalTile.SIZE + 2;
    int[] falls = {LocalTile.SIZE, 1, LocalTile.RUN, 32, n - 1};
    for (int fall : Arrays.copyOf(falls, rig.isSlow() ? 1 : falls.length)) {
      float[] values = Data.floats(IntStream.range(0, n).asDoubleStream().toArray());
      float[] sorted = values.clone();
      values[fall] = fall - 1;
      values[fall - 1] = fall;
      try (DeviceContext scope = rig.context().scope()) {
        DeviceFloats out = scope.floats(n);
        assertThrows(
            IllegalArgumentException.class,
            () -> rig.algorithms().unique(scope.upload(sorted), out.slice(0, n - 1)));
        assertThat(out.download()).isEqualTo(new float[n]);

        assertThat(rig.algorithms().unique(scope.upload(values), out)).isEqualTo(n);
        assertThat(out.download()).isEqualTo(sorted);
      }
    }
  }

  @OnEachRig
  void eachKeyHasTheSumOfItsAmounts(Rig rig) {
    Type.each(
        rig,
        1025,
        (type, n, scope) -> {
          for (int different : rig.isSimulated() ? new int[] {0} : new int[] {0, n / 2}) {
            // One key has half of the amounts.
            List<Number> keys = new ArrayList<>(type.random(n, different));
            IntStream.range(0, n / 2).forEach(i -> keys.set(2 * i, type.box(5)));
            double[] amounts = DoubleStream.of(Data.whole(n)).map(v -> -v).toArray();
            Map<Number, Double> expected = new TreeMap<>(Type::compare);
            IntStream.range(0, n)
                .forEach(i -> expected.merge(keys.get(i), amounts[i], Double::sum));
            Type other = different == 0 ? type : Type.values()[(type.ordinal() + 2) % 3];
            DeviceArray terms =
                other.upload(scope, DoubleStream.of(amounts).mapToObj(other::box).toList());
            DeviceArray distinct = type.blank(scope, expected.size() + 1);
            DeviceArray sums = other.blank(scope, expected.size() + 2);
            ByType.numeric(
                type.upload(scope, keys),
                distinct,
                (a, b) ->
                    assertThat(rig.algorithms().sumByKey(a, terms, b, sums))
                        .isEqualTo(expected.size()),
                (a, b) ->
                    assertThat(rig.algorithms().sumByKey(a, terms, b, sums))
                        .isEqualTo(expected.size()),
                (a, b) ->
                    assertThat(rig.algorithms().sumByKey(a, terms, b, sums))
                        .isEqualTo(expected.size()),
                (a, b) ->
                    assertThat(rig.algorithms().sumByKey(a, terms, b, sums))
                        .isEqualTo(expected.size()));
            type.assertHolds(distinct, List.copyOf(expected.keySet()));
            other.assertHolds(sums, expected.values().stream().map(other::box).toList());
          }
        });
  }

  @OnEachRig
  void eachSegmentIsSortedByItself(Rig rig) {
    Type.each(
        rig,
        2 * LocalTile.SIZE + 9,
        (type, n, scope) -> {
          List<Number> values = type.random(n, n);
          for (int segments :
              rig.isSimulated() ? new int[] {3} : new int[] {1, 3, n / 2500 + 1, n / 4 + 1}) {
            int[] starts =
                IntStream.concat(IntStream.of(0, n), new Random(n).ints(segments - 1, 0, n + 1))
                    .sorted()
                    .toArray();
            List<Number> expected = new ArrayList<>(values);
            IntStream.range(0, segments)
                .forEach(s -> expected.subList(starts[s], starts[s + 1]).sort(Type::compare));
            DeviceArray keys = type.upload(scope, values);
            ByType.numeric(
                keys,
                a -> rig.algorithms().sortSegments(scope.upload(starts), a),
                a -> rig.algorithms().sortSegments(scope.upload(starts), a),
                a -> rig.algorithms().sortSegments(scope.upload(starts), a),
                a -> rig.algorithms().sortSegments(scope.upload(starts), a));
            type.assertHolds(keys, expected);
          }
        });
  }
}
