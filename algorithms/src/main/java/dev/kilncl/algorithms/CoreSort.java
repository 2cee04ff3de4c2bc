package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;

/** A pass of {@link RadixSort} in which a work-item has a span to itself. */
final class CoreSort {
  private static final int SPAN = Spans.ON_CORE;

  private CoreSort() {}

  private interface Move {
    void run(int from, int to);
  }

  @Kernel(group = 1)
  static void count(WorkItem w, int place, int[] keys, int[] table) {
    int[] counts = new int[Digits.RADIX];
    int first = w.groupId(0) * SPAN;
    int end = Spans.end(first, SPAN, keys.length);
    for (int i = first; i < end; i++) {
      counts[Digits.of(keys[i], place)]++;
    }
    for (int digit = 0; digit < counts.length; digit++) {
      table[Digits.entry(w, digit)] = counts[digit];
    }
  }

  @Kernel(group = 1)
  static void moveKeys(WorkItem w, int place, int[] table, int[] keys, int[] keysOut) {
    move(w, place, table, keys, (from, to) -> keysOut[to] = keys[from]);
  }

  @Kernel(group = 1)
  static void movePairs(
      WorkItem w,
      int place,
      int[] table,
      int[] keys,
      int[] keysOut,
      int[] values,
      int[] valuesOut) {
    move(
        w,
        place,
        table,
        keys,
        (from, to) -> {
          keysOut[to] = keys[from];
          valuesOut[to] = values[from];
        });
  }

  private static void move(WorkItem w, int place, int[] table, int[] keys, Move move) {
    int[] next = new int[Digits.RADIX];
    for (int digit = 0; digit < next.length; digit++) {
      next[digit] = table[Digits.entry(w, digit)];
    }
    int first = w.groupId(0) * SPAN;
    int end = Spans.end(first, SPAN, keys.length);
    for (int i = first; i < end; i++) {
      move.run(i, next[Digits.of(keys[i], place)]++);
    }
  }
}
