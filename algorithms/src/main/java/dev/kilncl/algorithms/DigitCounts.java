package dev.kilncl.algorithms;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;

/** Counts the digits of keys for {@link RadixSort}. A group has a work-item for each digit. */
final class DigitCounts {
  private static final int GROUP = Digits.RADIX;

  /** How many keys a group counts before a chained sort. */
  static final int SPAN = 128 * GROUP;

  private DigitCounts() {}

  private static void ofAll(WorkItem w, int places, int most, Column keys, int[] totals) {
    int[] counts = w.localInts(most * Digits.RADIX);
    long[] own = new long[8];
    for (int step = 0; step < SPAN; step += own.length * GROUP) {
      int first = w.groupId(0) * SPAN + step + w.itemIndex();
      for (int k = 0; k < own.length; k++) {
        own[k] = keys.getOr(first + k * GROUP, 0);
      }
      for (int k = 0; k < own.length; k++) {
        if (first + k * GROUP < keys.length()) {
          for (int place = 0; place < most; place++) {
            Atomics.add(
                counts, place * Digits.RADIX + new Digits(place, places).of(keys, own[k]), 1);
          }
        }
      }
    }
    w.barrier();
    for (int place = 0; place < Math.min(most, places); place++) {
      int at = place * Digits.RADIX + w.itemIndex();
      Atomics.add(totals, at, counts[at]);
    }
  }

  private static void ofTile(WorkItem w, Digits digits, int tile, Column keys, int[] table) {
    int[] counts = w.localInts(Digits.RADIX);
    long[] own = new long[4];
    for (int step = 0; step < tile; step += own.length * GROUP) {
      int first = w.groupId(0) * tile + step + w.itemIndex();
      for (int k = 0; k < own.length; k++) {
        own[k] = keys.getOr(first + k * GROUP, 0);
      }
      for (int k = 0; k < own.length; k++) {
        if (step + k * GROUP < tile && Spans.holds(first + k * GROUP, keys.length())) {
          Atomics.add(counts, digits.of(keys, own[k]), 1);
        }
      }
    }
    w.barrier();
    table[Digits.entry(w, w.itemIndex())] = counts[w.itemIndex()];
  }

  private static void ofSpan(WorkItem w, Digits digits, Column keys, int[] table) {
    int[] counts = new int[Digits.RADIX];
    int first = w.groupId(0) * Spans.ON_CORE;
    int end = Spans.end(first, Spans.ON_CORE, keys.length());
    for (int i = first; i < end; i++) {
      counts[digits.of(keys, keys.get(i))]++;
    }
    for (int digit = 0; digit < counts.length; digit++) {
      table[Digits.entry(w, digit)] = counts[digit];
    }
  }

  @Kernel(group = GROUP)
  static void ofAll(WorkItem w, int places, int[] keys, int[] totals) {
    ofAll(w, places, Integer.BYTES, Column.of(keys), totals);
  }

  @Kernel(group = GROUP)
  static void ofAll(WorkItem w, int places, long[] keys, int[] totals) {
    ofAll(w, places, Long.BYTES, Column.of(keys), totals);
  }

  @Kernel(group = GROUP)
  static void ofAll(WorkItem w, int places, float[] keys, int[] totals) {
    ofAll(w, places, Float.BYTES, Column.of(keys), totals);
  }

  @Kernel(group = GROUP)
  static void ofAll(WorkItem w, int places, double[] keys, int[] totals) {
    ofAll(w, places, Double.BYTES, Column.of(keys), totals);
  }

  @Kernel(group = GROUP)
  static void ofTile(WorkItem w, Digits digits, int tile, int[] keys, int[] table) {
    ofTile(w, digits, tile, Column.of(keys), table);
  }

  @Kernel(group = GROUP)
  static void ofTile(WorkItem w, Digits digits, int tile, long[] keys, int[] table) {
    ofTile(w, digits, tile, Column.of(keys), table);
  }

  @Kernel(group = GROUP)
  static void ofTile(WorkItem w, Digits digits, int tile, float[] keys, int[] table) {
    ofTile(w, digits, tile, Column.of(keys), table);
  }

  @Kernel(group = GROUP)
  static void ofTile(WorkItem w, Digits digits, int tile, double[] keys, int[] table) {
    ofTile(w, digits, tile, Column.of(keys), table);
  }

  @Kernel(group = 1)
  static void ofSpan(WorkItem w, Digits digits, int[] keys, int[] table) {
    ofSpan(w, digits, Column.of(keys), table);
  }

  @Kernel(group = 1)
  static void ofSpan(WorkItem w, Digits digits, long[] keys, int[] table) {
    ofSpan(w, digits, Column.of(keys), table);
  }

  @Kernel(group = 1)
  static void ofSpan(WorkItem w, Digits digits, float[] keys, int[] table) {
    ofSpan(w, digits, Column.of(keys), table);
  }

  @Kernel(group = 1)
  static void ofSpan(WorkItem w, Digits digits, double[] keys, int[] table) {
    ofSpan(w, digits, Column.of(keys), table);
  }
}
