package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceBooleans;
import dev.kilncl.runtime.DeviceInts;

/**
 * Some places of an array. They are the bits of {@code marks}, and {@code starts} has how many come
 * before each word. After those it has their number, and then whether the keys were out of order.
 */
record Selection(Work work, int length, DeviceInts marks, DeviceInts starts) {
  private static final int WORD = Integer.SIZE;

  static int compact(Work work, DeviceArray in, DeviceBooleans keep, DeviceArray out) {
    work.arguments.sameLength("in", in, "keep", keep);
    work.arguments.disjoint("out", out, "in", in);
    Selection kept = empty(work, in.length());
    kept.kernels().markKept(kept.words(), keep, kept.marks, kept.starts);
    int count = kept.scanned().moved(in, out).count();
    Arguments.hasRoom("out", out, count);
    return count;
  }

  static int unique(Work work, DeviceArray in, DeviceArray out) {
    work.arguments.disjoint("out", out, "in", in);
    int count = firstOfEach(work, in).moved(in, out).count();
    if (count < 0) {
      DeviceArray sorted = work.like(in, in.length());
      Sort.keys(work, in, sorted);
      count = firstOfEach(work, sorted).moved(sorted, out).count();
    }
    Arguments.hasRoom("out", out, count);
    return count;
  }

  /** Selects the keys that differ from the one before. */
  static Selection firstOfEach(Work work, DeviceArray keys) {
    Selection s = empty(work, keys.length());
    ByType.numeric(
        keys,
        a -> s.kernels().markFirst(s.words(), a, s.marks, s.starts),
        a -> s.kernels().markFirst(s.words(), a, s.marks, s.starts),
        a -> s.kernels().markFirst(s.words(), a, s.marks, s.starts),
        a -> s.kernels().markFirst(s.words(), a, s.marks, s.starts));
    return s.scanned();
  }

  private static Selection empty(Work work, int length) {
    int words = Spans.count(length, WORD);
    DeviceInts starts = work.ints(words + 2);
    work.zeroed(work.hold(starts.slice(words, words + 2)));
    return new Selection(work, length, work.ints(words), starts);
  }

  private Selection scanned() {
    DeviceInts counts = work.hold(starts.slice(0, words() + 1));
    Scan.run(work, false, counts, counts);
    return this;
  }

  /** Waits for the number of places. It is -1 if the keys were out of order. */
  int count() {
    int[] last = new int[2];
    starts.download(words(), last, 0, 2);
    return last[1] == 0 ? last[0] : -1;
  }

  /** Copies the selected elements, unless they do not fit or were out of order. */
  Selection moved(DeviceArray in, DeviceArray out) {
    ByType.numeric(
        in,
        out,
        (a, b) -> kernels().move(length, marks, starts, a, b),
        (a, b) -> kernels().move(length, marks, starts, a, b),
        (a, b) -> kernels().move(length, marks, starts, a, b),
        (a, b) -> kernels().move(length, marks, starts, a, b));
    return this;
  }

  DeviceInts places(int count) {
    DeviceInts places = work.ints(count);
    kernels().list(words(), marks, starts, places);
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
    int bits = 0;
    int descents = 0;
    for (int bit = 0; bit < WORD; bit++) {
      int i = word * WORD + bit;
      long own = keys.rank(keys.getOr(i, 0));
      long before = keys.rank(keys.getOr(i - 1, 0));
      boolean hasBoth = i > 0 && i < keys.length();
      bits |= i == 0 || (hasBoth && own != before) ? 1 << bit : 0;
      descents |= hasBoth && own < before ? 1 : 0;
    }
    marks[word] = bits;
    counts[word] = Integer.bitCount(bits);
    if (descents != 0) {
      counts[counts.length - 1] = 1;
    }
  }

  private static void move(int i, int[] marks, int[] starts, Column in, Column out) {
    int bits = marks[i / WORD];
    int place = starts[i / WORD] + Integer.bitCount(bits & ~(-1 << i));
    long element = in.get(i);
    if ((bits >>> i & 1) != 0
        && starts[starts.length - 2] <= out.length()
        && starts[starts.length - 1] == 0) {
      out.put(place, element);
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
  static void move(@Index int i, int[] marks, int[] starts, int[] in, int[] out) {
    move(i, marks, starts, Column.of(in), Column.of(out));
  }

  @Kernel
  static void move(@Index int i, int[] marks, int[] starts, long[] in, long[] out) {
    move(i, marks, starts, Column.of(in), Column.of(out));
  }

  @Kernel
  static void move(@Index int i, int[] marks, int[] starts, float[] in, float[] out) {
    move(i, marks, starts, Column.of(in), Column.of(out));
  }

  @Kernel
  static void move(@Index int i, int[] marks, int[] starts, double[] in, double[] out) {
    move(i, marks, starts, Column.of(in), Column.of(out));
  }
}
