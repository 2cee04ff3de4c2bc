package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceBooleans;
import dev.kilncl.runtime.DeviceInts;

/**
 * Some places of an array. They are the bits of {@code marks}, whose words are the tally's parts.
 */
record Selection(Work work, int length, DeviceInts marks, Tally tally) {
  private static final int WORD = Integer.SIZE;

  /** A work-item moves up to so many elements. */
  private static final int QUAD = 4;

  static int compact(Work work, DeviceArray in, DeviceBooleans keep, DeviceArray out) {
    work.arguments.sameLength("in", in, "keep", keep);
    work.arguments.disjoint("out", out, "in", in);
    Selection kept = empty(work, in.length());
    kept.kernels().markKept(kept.words(), keep, kept.marks, kept.tally.starts());
    kept.tally.scan();
    return kept.moveTo(in, out);
  }

  /** Selects the keys that differ from the one before. */
  static Selection firstOfEach(Work work, DeviceArray keys) {
    Selection s = empty(work, keys.length());
    ByType.numeric(
        keys,
        a -> s.kernels().markFirst(s.words(), a, s.marks, s.tally.starts()),
        a -> s.kernels().markFirst(s.words(), a, s.marks, s.tally.starts()),
        a -> s.kernels().markFirst(s.words(), a, s.marks, s.tally.starts()),
        a -> s.kernels().markFirst(s.words(), a, s.marks, s.tally.starts()));
    s.tally.scan();
    return s;
  }

  private static Selection empty(Work work, int length) {
    int words = Spans.count(length, WORD);
    return new Selection(work, length, work.ints(words), Tally.of(work, words));
  }

  /** Copies the selected elements unless they were out of order, and returns the total. */
  int moveTo(DeviceArray in, DeviceArray out) {
    DeviceInts starts = tally.starts();
    int count = tally.total();
    Arguments.hasRoom("out", out, count);
    int quads = count > 0 ? Spans.count(length, QUAD) : 0;
    ByType.numeric(
        in,
        out,
        (a, b) -> kernels().move(quads, marks, starts, a, b),
        (a, b) -> kernels().move(quads, marks, starts, a, b),
        (a, b) -> kernels().move(quads, marks, starts, a, b),
        (a, b) -> kernels().move(quads, marks, starts, a, b));
    return count;
  }

  DeviceInts places(int count) {
    DeviceInts places = work.ints(count);
    kernels().list(words(), marks, tally.starts(), places);
    return places;
  }

  private int words() {
    return marks.length();
  }

  private SelectionLauncher kernels() {
    return work.launcher(SelectionLauncher::on, SelectionLauncher::on);
  }

  @Kernel
  static void markKept(@Index int word, boolean[] keep, int[] marks, int[] counts) {
    int bits = 0;
    for (int bit = 0; bit < WORD; bit++) {
      int i = word * WORD + bit;
      bits |= i < keep.length && keep[i] ? 1 << bit : 0;
    }
    marks[word] = bits;
    counts[word] = Integer.bitCount(bits);
  }

  private static void markFirst(int word, Column keys, int[] marks, int[] counts) {
    int rises = 0;
    int falls = 0;
    for (int bit = 0; bit < WORD; bit++) {
      int i = word * WORD + bit;
      long own = keys.rank(keys.getOr(i, 0));
      long before = keys.rank(keys.getOr(i - 1, 0));
      rises |= keys.exceeds(own, before) ? 1 << bit : 0;
      falls |= keys.exceeds(before, own) ? 1 << bit : 0;
    }
    int first = word == 0 ? 1 : 0;
    int present = -1 >>> Math.max(0, WORD - (keys.length() - word * WORD));
    int bits = (rises & present) | first;
    marks[word] = bits;
    counts[word] = Integer.bitCount(bits);
    if ((falls & present & ~first) != 0) {
      Tally.spoil(counts);
    }
  }

  private static void move(int quad, int[] marks, int[] starts, Column in, Column out) {
    int first = quad * QUAD;
    int bits = marks[first / WORD];
    int place = starts[first / WORD] + Integer.bitCount(bits & ~(-1 << first));
    long[] own = new long[QUAD];
    for (int k = 0; k < QUAD; k++) {
      own[k] = in.getOr(first + k, 0);
    }
    for (int k = 0; k < QUAD; k++) {
      if ((bits >>> (first + k) & 1) != 0) {
        out.put(place++, own[k]);
      }
    }
  }

  @Kernel
  static void list(@Index int word, int[] marks, int[] starts, int[] places) {
    int place = starts[word];
    for (int bits = marks[word]; bits != 0; bits &= bits - 1) {
      places[place++] = word * WORD + Integer.numberOfTrailingZeros(bits);
    }
  }

  @Kernel
  static void markFirst(@Index int word, int[] keys, int[] marks, int[] counts) {
    markFirst(word, Column.of(keys), marks, counts);
  }

  @Kernel
  static void markFirst(@Index int word, long[] keys, int[] marks, int[] counts) {
    markFirst(word, Column.of(keys), marks, counts);
  }

  @Kernel
  static void markFirst(@Index int word, float[] keys, int[] marks, int[] counts) {
    markFirst(word, Column.of(keys), marks, counts);
  }

  @Kernel
  static void markFirst(@Index int word, double[] keys, int[] marks, int[] counts) {
    markFirst(word, Column.of(keys), marks, counts);
  }

  @Kernel
  static void move(@Index int quad, int[] marks, int[] starts, int[] in, int[] out) {
    move(quad, marks, starts, Column.of(in), Column.of(out));
  }

  @Kernel
  static void move(@Index int quad, int[] marks, int[] starts, long[] in, long[] out) {
    move(quad, marks, starts, Column.of(in), Column.of(out));
  }

  @Kernel
  static void move(@Index int quad, int[] marks, int[] starts, float[] in, float[] out) {
    move(quad, marks, starts, Column.of(in), Column.of(out));
  }

  @Kernel
  static void move(@Index int quad, int[] marks, int[] starts, double[] in, double[] out) {
    move(quad, marks, starts, Column.of(in), Column.of(out));
  }
}
