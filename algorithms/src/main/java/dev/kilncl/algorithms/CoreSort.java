package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;

/** A pass of {@link RadixSort} in which a work-item has a span to itself. Values may be empty. */
final class CoreSort {
  private CoreSort() {}

  private static void move(
      WorkItem w,
      Digits digits,
      int[] table,
      Column in,
      Column out,
      int[] values,
      int[] valuesOut) {
    int[] next = new int[Digits.RADIX];
    for (int digit = 0; digit < next.length; digit++) {
      next[digit] = table[Digits.entry(w, digit)];
    }
    int first = w.groupId(0) * Spans.ON_CORE;
    int end = Spans.end(first, Spans.ON_CORE, in.length());
    for (int i = first; i < end; i++) {
      long key = in.get(i);
      int to = next[digits.of(in, key)]++;
      out.set(to, key);
      if (values.length > 0) {
        valuesOut[to] = values[i];
      }
    }
  }

  @Kernel(group = 1)
  static void move(
      WorkItem w, Digits digits, int[] table, int[] in, int[] out, int[] values, int[] valuesOut) {
    move(w, digits, table, Column.of(in), Column.of(out), values, valuesOut);
  }

  @Kernel(group = 1)
  static void move(
      WorkItem w,
      Digits digits,
      int[] table,
      long[] in,
      long[] out,
      int[] values,
      int[] valuesOut) {
    move(w, digits, table, Column.of(in), Column.of(out), values, valuesOut);
  }

  @Kernel(group = 1)
  static void move(
      WorkItem w,
      Digits digits,
      int[] table,
      float[] in,
      float[] out,
      int[] values,
      int[] valuesOut) {
    move(w, digits, table, Column.of(in), Column.of(out), values, valuesOut);
  }

  @Kernel(group = 1)
  static void move(
      WorkItem w,
      Digits digits,
      int[] table,
      double[] in,
      double[] out,
      int[] values,
      int[] valuesOut) {
    move(w, digits, table, Column.of(in), Column.of(out), values, valuesOut);
  }
}
