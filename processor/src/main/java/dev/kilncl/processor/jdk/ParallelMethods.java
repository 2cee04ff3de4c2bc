package dev.kilncl.processor.jdk;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parallel parts of a program that take several loops. These are themselves parts of a program,
 * for arrays of any type. An operator is applied to neighbours only, in their order.
 */
final class ParallelMethods {
  private static final int LEAST_CHUNK = 32;
  private static final int FAN_IN = 256;

  private ParallelMethods() {}

  /** Three levels of chunks cover the range. */
  static void parallelPrefix(Object[] array, int from, int to, Object operator) {
    int count = to - from;
    int chunk = Math.max(LEAST_CHUNK, (int) Math.cbrt(count) + 1);
    Object[] totals = scanChunks(array, from, count, chunk, operator);
    if (totals.length > 1) {
      Object[] above = scanChunks(totals, 0, totals.length, chunk, operator);
      if (above.length > 1) {
        scanChunks(above, 0, above.length, chunk, operator);
        carry(totals, 0, totals.length, chunk, above, operator);
      }
      carry(array, from, count, chunk, totals, operator);
    }
  }

  private static Object[] scanChunks(
      Object[] array, int from, int count, int chunk, Object operator) {
    Object[] totals = Generic.newLike(array, count == 0 ? 0 : (count - 1) / chunk + 1);
    IntStream.range(0, totals.length)
        .parallel()
        .forEach(
            part -> {
              int start = from + part * chunk;
              int length = Math.min(chunk, count - part * chunk);
              Object total = array[start];
              for (int k = 1; k < length; k++) {
                total = Generic.call(operator, total, array[start + k]);
                array[start + k] = total;
              }
              totals[part] = total;
            });
    return totals;
  }

  private static void carry(
      Object[] array, int from, int count, int chunk, Object[] totals, Object operator) {
    IntStream.range(0, count - chunk)
        .parallel()
        .forEach(
            i ->
                array[from + chunk + i] =
                    Generic.call(operator, totals[i / chunk], array[from + chunk + i]));
  }

  /** Gives the values for which {@code kept} has a 1, in their order. */
  static Object[] compact(Object[] values, int[] kept) {
    Arrays.parallelPrefix(kept, Integer::sum);
    Object[] all = Generic.newLike(values, kept.length == 0 ? 0 : kept[kept.length - 1]);
    IntStream.range(0, kept.length)
        .parallel()
        .forEach(
            i -> {
              int before = i == 0 ? 0 : kept[i - 1];
              if (kept[i] != before) {
                all[before] = values[i];
              }
            });
    return all;
  }

  /**
   * Runs on the device, and folds one stretch of a stream into its place.
   *
   * @param seed what the first stretch starts from, or else any value of the elements' type
   */
  static void foldStretch(
      Object stream,
      boolean isSeeded,
      Object seed,
      Object operator,
      Object[] values,
      boolean[] found,
      int at) {
    Found total = ((Flow) stream).reduceFrom(new Found(isSeeded && at == 0, seed), operator);
    values[at] = total.value();
    found[at] = total.isPresent();
  }

  /** Folds the values that have been found into the first place. */
  static void foldAll(Object[] values, boolean[] found, Object operator) {
    for (int stride = 1; stride < values.length; stride *= FAN_IN) {
      foldLevel(values, found, stride, operator);
    }
  }

  private static void foldLevel(Object[] values, boolean[] found, int stride, Object operator) {
    IntStream.range(0, (values.length - 1) / (stride * FAN_IN) + 1)
        .parallel()
        .forEach(
            part -> {
              int start = part * stride * FAN_IN;
              int end = Math.min(start + stride * FAN_IN, values.length);
              Object total = values[start];
              boolean isFound = found[start];
              for (int at = start + stride; at < end; at += stride) {
                if (found[at]) {
                  total = isFound ? Generic.call(operator, total, values[at]) : values[at];
                  isFound = true;
                }
              }
              values[start] = total;
              found[start] = isFound;
            });
  }

  static @Nullable Object first(Object[] values, boolean[] found) {
    return found[0] ? values[0] : null;
  }
}
