package dev.kilncl.algorithms;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceInts;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Extremes, the greatest values and places in sorted arrays. */
@Tag(Rig.EVERY_DRIVER)
class SearchTest {
  @OnEachRig
  void anExtremeIsAtTheFirstPlaceOfWhatMathGives(Rig rig) {
    Algorithms on = rig.algorithms();
    Type.each(
        rig,
        1025,
        (type, n, scope) -> {
          List<Number> all = type.random(n + 1, 50);
          List<Number> numbers =
              all.stream().map(v -> Double.isFinite(v.doubleValue()) ? v : type.box(-0.0)).toList();
          for (List<Number> values :
              List.of(
                  all,
                  numbers,
                  numbers.stream().map(v -> v.doubleValue() > 0 ? type.box(0) : v).toList())) {
            int[] found = new int[2];
            DeviceArray array = type.upload(scope, values);
            ByType.numeric(
                array,
                a -> found[0] = on.argMin(a),
                a -> found[0] = on.argMin(a),
                a -> found[0] = on.argMin(a),
                a -> found[0] = on.argMin(a));
            ByType.numeric(
                array,
                a -> found[1] = on.argMax(a),
                a -> found[1] = on.argMax(a),
                a -> found[1] = on.argMax(a),
                a -> found[1] = on.argMax(a));
            double[] wide = values.stream().mapToDouble(Number::doubleValue).toArray();
            assertThat(found[0])
                .isEqualTo(values.indexOf(type.box(DoubleStream.of(wide).min().orElseThrow())));
            assertThat(found[1])
                .isEqualTo(values.indexOf(type.box(DoubleStream.of(wide).max().orElseThrow())));
          }
        });
  }

  @OnEachRig
  void theGreatestComeFirstAndTiesByPlace(Rig rig) {
    Type.each(
        rig,
        1025,
        (type, n, scope) -> {
          List<Number> values = type.random(n, n / 3);
          int[] order =
              IntStream.range(0, n)
                  .boxed()
                  .sorted((i, j) -> Type.compare(values.get(j), values.get(i)))
                  .mapToInt(i -> i)
                  .toArray();
          DeviceArray array = type.upload(scope, values);
          for (int k : rig.isSimulated() ? new int[] {9} : new int[] {Math.min(1, n), n / 50, n}) {
            DeviceArray best = type.blank(scope, k);
            DeviceInts places = scope.ints(k);
            ByType.numeric(
                array,
                best,
                (a, b) -> rig.algorithms().topK(a, b, places),
                (a, b) -> rig.algorithms().topK(a, b, places),
                (a, b) -> rig.algorithms().topK(a, b, places),
                (a, b) -> rig.algorithms().topK(a, b, places));
            Data.assertSame(places.download(), Arrays.copyOf(order, k));
            type.assertHolds(best, IntStream.of(order).limit(k).mapToObj(values::get).toList());
          }
        });
  }

  @OnEachRig
  void aLowerBoundCountsTheLesserElements(Rig rig) {
    Type.each(
        rig,
        1025,
        (type, n, scope) -> {
          List<Number> sorted = type.random(n, 90).stream().sorted(Type::compare).toList();
          List<Number> values = type.random(70, 100);
          DeviceInts places = scope.ints(values.size());
          ByType.numeric(
              type.upload(scope, sorted),
              type.upload(scope, values),
              (a, b) -> rig.algorithms().lowerBound(a, b, places),
              (a, b) -> rig.algorithms().lowerBound(a, b, places),
              (a, b) -> rig.algorithms().lowerBound(a, b, places),
              (a, b) -> rig.algorithms().lowerBound(a, b, places));
          Data.assertSame(
              places.download(),
              values.stream()
                  .mapToInt(
                      v -> (int) sorted.stream().takeWhile(e -> Type.compare(e, v) < 0).count())
                  .toArray());
        });
  }
}
