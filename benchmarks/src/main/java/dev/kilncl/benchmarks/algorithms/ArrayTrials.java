package dev.kilncl.benchmarks.algorithms;

import dev.kilncl.algorithms.Algorithms;
import dev.kilncl.benchmarks.algorithms.Job.Trial;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The jobs on flat arrays. The first size is their length. */
final class ArrayTrials {
  private final String work;
  private final int n;

  /** A mean length of segments, a k, or how many keys, bins or sorted elements there are. */
  private final int other;

  private final DeviceContext scope;
  private final Algorithms on;
  private final DeviceInts out;

  ArrayTrials(Job job, DeviceContext scope) {
    this.scope = scope;
    work = job.work();
    n = job.size(0);
    other = job.size(1);
    on = Algorithms.on(scope);
    out = scope.ints(n);
  }

  Trial trial() {
    return switch (work) {
      case "sum", "scan", "sort", "gather", "scatter" -> onBits(Inputs.ints(n, Inputs::scramble));
      case "pairs", "argMax", "topK" -> onFractions(Inputs.fractions(n));
      case "unique" -> unique(Inputs.ints(n, i -> Inputs.below(i, other)));
      case "unique-sorted" -> unique(Inputs.ints(n, i -> (int) ((long) i * other / n)));
      case "segments" -> segments();
      case "sumByKey" -> sumByKey();
      case "lowerBound" -> lowerBound();
      default -> throw new IllegalArgumentException("There is no job " + work);
    };
  }

  private Trial onBits(int[] values) {
    DeviceInts in = scope.upload(values);
    if (work.equals("gather") || work.equals("scatter")) {
      int[] order = Inputs.ints(n, i -> (int) (i * 1_000_003L % n));
      DeviceInts places = scope.upload(order);
      return work.equals("gather")
          ? new Trial(
              () -> on.gather(in, places, out), () -> isGathered(values, order, out.download()))
          : new Trial(
              () -> on.scatter(in, places, out), () -> isGathered(out.download(), order, values));
    }
    return switch (work) {
      case "sum" ->
          new Trial(() -> on.sum(in), () -> on.sum(in) == IntStream.of(values).parallel().sum());
      case "scan" ->
          new Trial(
              () -> on.inclusiveScan(in, out),
              () -> {
                Arrays.parallelPrefix(values, Integer::sum);
                return Arrays.equals(out.download(), values);
              });
      default ->
          new Trial(
              () -> out.copyFrom(in),
              () -> on.sort(out),
              () -> {
                Arrays.parallelSort(values);
                return Arrays.equals(out.download(), values);
              });
    };
  }

  private boolean isGathered(int[] from, int[] places, int[] to) {
    return all(n, i -> to[i] == from[places[i]]);
  }

  private Trial onFractions(float[] values) {
    DeviceFloats in = scope.upload(values);
    if (work.equals("argMax")) {
      return new Trial(() -> on.argMax(in), () -> before(values, on.argMax(in)) == 0);
    } else if (work.equals("topK")) {
      DeviceFloats best = scope.floats(other);
      DeviceInts places = scope.ints(other);
      return new Trial(
          () -> on.topK(in, best, places),
          () -> before(values, places.get(other - 1)) == other - 1);
    }
    DeviceFloats keys = scope.floats(n);
    DeviceInts ids = scope.upload(Inputs.ints(n, i -> i));
    return new Trial(
        () -> {
          keys.copyFrom(in);
          out.copyFrom(ids);
        },
        () -> on.sort(keys, out),
        () -> {
          float[] sorted = keys.download();
          int[] order = out.download();
          return all(
              n,
              i ->
                  sorted[i] == values[order[i]]
                      && (i == 0
                          || sorted[i - 1] < sorted[i]
                          || (sorted[i - 1] == sorted[i] && order[i - 1] < order[i])));
        });
  }

  /** How many values are greater than one, or equal and earlier. */
  private long before(float[] values, int place) {
    return IntStream.range(0, n)
        .parallel()
        .filter(i -> values[i] > values[place] || (values[i] == values[place] && i < place))
        .count();
  }

  private Trial unique(int[] values) {
    DeviceInts in = scope.upload(values);
    return new Trial(() -> on.unique(in, out), () -> hasEachOnce(values, on.unique(in, out)));
  }

  private boolean hasEachOnce(int[] keys, int count) {
    boolean[] occurs = new boolean[other];
    IntStream.of(keys).parallel().forEach(key -> occurs[key] = true);
    return Arrays.equals(
        Arrays.copyOf(out.download(), count),
        IntStream.range(0, other).filter(key -> occurs[key]).toArray());
  }

  private Trial segments() {
    int count = n / other;
    int[] starts =
        Inputs.ints(
            count + 1, s -> s == 0 ? 0 : s == count ? n : s * other + Inputs.below(s, other));
    int[] values = Inputs.ints(n, Inputs::scramble);
    DeviceInts in = scope.upload(values);
    DeviceInts borders = scope.upload(starts);
    return new Trial(
        () -> out.copyFrom(in),
        () -> on.sortSegments(borders, out),
        () -> {
          IntStream.range(0, count)
              .parallel()
              .forEach(s -> Arrays.sort(values, starts[s], starts[s + 1]));
          return Arrays.equals(out.download(), values);
        });
  }

  private Trial sumByKey() {
    int[] keys = Inputs.ints(n, i -> Inputs.below(i, other));
    DeviceInts in = scope.upload(keys);
    DeviceFloats amounts = scope.upload(Inputs.fractions(n));
    DeviceFloats sums = scope.floats(other);
    return new Trial(
        () -> on.sumByKey(in, amounts, out, sums),
        () -> {
          int count = on.sumByKey(in, amounts, out, sums);
          double[] expected = new double[other];
          IntStream.range(0, n).forEach(i -> expected[keys[i]] += Inputs.fraction(i));
          float[] found = sums.download();
          int[] distinct = out.download();
          return hasEachOnce(keys, count)
              && all(count, j -> Math.abs(found[j] - expected[distinct[j]]) <= 1e-4 * found[j]);
        });
  }

  private Trial lowerBound() {
    int[] sorted = Inputs.ints(other, i -> (int) (((long) i << 30) / other));
    DeviceInts table = scope.upload(sorted);
    DeviceInts values = scope.upload(Inputs.ints(n, i -> Inputs.below(i, 1 << 30)));
    return new Trial(
        () -> on.lowerBound(table, values, out),
        () -> {
          int[] places = out.download();
          return all(
              n,
              i -> {
                int found = Arrays.binarySearch(sorted, Inputs.below(i, 1 << 30));
                return places[i] == (found < 0 ? ~found : found);
              });
        });
  }

  private static boolean all(int count, IntPredicate test) {
    return IntStream.range(0, count).parallel().allMatch(test);
  }
}
