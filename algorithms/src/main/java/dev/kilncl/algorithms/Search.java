package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceInts;
import java.util.NoSuchElementException;

/** Finds places: of the extremes of an array, and of values in a sorted one. */
final class Search {
  private Search() {}

  /** An element that may be the one looked for, which is that of the greatest score. */
  record Candidate(long score, int place) {}

  /** Returns the kernels for the extremes of an array, which must have some. */
  static SearchLauncher extremes(Work work, DeviceArray values) {
    if (work.arguments.usable("values", values).length() == 0) {
      throw new NoSuchElementException("values is empty");
    }
    return work.launcher(SearchLauncher::on, SearchLauncher::on);
  }

  static void lowerBound(Work work, DeviceArray sorted, DeviceArray values, DeviceInts places) {
    work.arguments.sameLength("values", values, "places", places);
    work.arguments.disjoint("places", places, "sorted", sorted);
    work.arguments.disjoint("places", places, "values", values);
    SearchLauncher k = work.launcher(SearchLauncher::on, SearchLauncher::on);
    ByType.numeric(
        sorted,
        values,
        (a, b) -> k.lowerBound(places.length(), a, b, places),
        (a, b) -> k.lowerBound(places.length(), a, b, places),
        (a, b) -> k.lowerBound(places.length(), a, b, places),
        (a, b) -> k.lowerBound(places.length(), a, b, places));
  }

  static Candidate better(Candidate a, Candidate b) {
    return a.score > b.score || (a.score == b.score && a.place < b.place) ? a : b;
  }

  private static Candidate candidate(int i, boolean isLeast, Column values) {
    long bits = values.get(i);
    return new Candidate(values.rank(isLeast ? values.mirrored(bits) : bits), i);
  }

  private static int lowerBound(Column sorted, long bits) {
    long rank = sorted.rank(bits);
    return Spans.first(0, sorted.length(), i -> sorted.rank(sorted.getOr(i, 0)) >= rank);
  }

  @Kernel(combine = "better")
  static Candidate extreme(@Index int i, boolean isLeast, int[] values) {
    return candidate(i, isLeast, Column.of(values));
  }

  @Kernel(combine = "better")
  static Candidate extreme(@Index int i, boolean isLeast, long[] values) {
    return candidate(i, isLeast, Column.of(values));
  }

  @Kernel(combine = "better")
  static Candidate extreme(@Index int i, boolean isLeast, float[] values) {
    return candidate(i, isLeast, Column.of(values));
  }

  @Kernel(combine = "better")
  static Candidate extreme(@Index int i, boolean isLeast, double[] values) {
    return candidate(i, isLeast, Column.of(values));
  }

  @Kernel
  static void lowerBound(@Index int i, int[] sorted, int[] values, int[] places) {
    places[i] = lowerBound(Column.of(sorted), Column.of(values).get(i));
  }

  @Kernel
  static void lowerBound(@Index int i, long[] sorted, long[] values, int[] places) {
    places[i] = lowerBound(Column.of(sorted), Column.of(values).get(i));
  }

  @Kernel
  static void lowerBound(@Index int i, float[] sorted, float[] values, int[] places) {
    places[i] = lowerBound(Column.of(sorted), Column.of(values).get(i));
  }

  @Kernel
  static void lowerBound(@Index int i, double[] sorted, double[] values, int[] places) {
    places[i] = lowerBound(Column.of(sorted), Column.of(values).get(i));
  }
}
