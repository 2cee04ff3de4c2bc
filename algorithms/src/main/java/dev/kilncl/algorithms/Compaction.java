package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceBooleans;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;

/** Keeps the marked elements. It packs the marks into words, and scans how many each word has. */
record Compaction(DeviceContext context, Form form) {
  private int run(DeviceBooleans keep, DeviceArray out, BiConsumer<DeviceInts, DeviceInts> move) {
    int words = Spans.count(keep.length(), Integer.SIZE);
    try (DeviceInts marks = context.ints(words);
        DeviceInts starts = context.ints(words + 1)) {
      kernels().pack(words, keep, marks, starts);
      new Scan(context, form).run(false, starts, starts);
      int count = starts.get(words);
      Arguments.require(
          count <= out.length(), "out has %d elements, but %d are kept", out.length(), count);
      move.accept(marks, starts);
      return count;
    }
  }

  private CompactionLauncher kernels() {
    return CompactionLauncher.on(context);
  }

  @Kernel
  static void pack(@Index int word, boolean[] keep, int[] marks, int[] counts) {
    int bits = 0;
    for (int bit = 0; bit < Integer.SIZE; bit++) {
      int i = word * Integer.SIZE + bit;
      bits |= i < keep.length && keep[i] ? 1 << bit : 0;
    }
    marks[word] = bits;
    counts[word] = Integer.bitCount(bits);
  }

  private static void ifKept(int i, int[] marks, int[] starts, IntConsumer move) {
    int bits = marks[i / Integer.SIZE];
    if ((bits >>> i & 1) != 0) {
      move.accept(starts[i / Integer.SIZE] + Integer.bitCount(bits & ~(-1 << i)));
    }
  }

  int keep(DeviceInts in, DeviceBooleans keep, DeviceInts out) {
    return run(keep, out, (marks, starts) -> kernels().move(in.length(), marks, starts, in, out));
  }

  int keep(DeviceLongs in, DeviceBooleans keep, DeviceLongs out) {
    return run(keep, out, (marks, starts) -> kernels().move(in.length(), marks, starts, in, out));
  }

  int keep(DeviceFloats in, DeviceBooleans keep, DeviceFloats out) {
    return run(keep, out, (marks, starts) -> kernels().move(in.length(), marks, starts, in, out));
  }

  int keep(DeviceDoubles in, DeviceBooleans keep, DeviceDoubles out) {
    return run(keep, out, (marks, starts) -> kernels().move(in.length(), marks, starts, in, out));
  }

  @Kernel
  static void move(@Index int i, int[] marks, int[] starts, int[] in, int[] out) {
    ifKept(i, marks, starts, to -> out[to] = in[i]);
  }

  @Kernel
  static void move(@Index int i, int[] marks, int[] starts, long[] in, long[] out) {
    ifKept(i, marks, starts, to -> out[to] = in[i]);
  }

  @Kernel
  static void move(@Index int i, int[] marks, int[] starts, float[] in, float[] out) {
    ifKept(i, marks, starts, to -> out[to] = in[i]);
  }

  @Kernel
  static void move(@Index int i, int[] marks, int[] starts, double[] in, double[] out) {
    ifKept(i, marks, starts, to -> out[to] = in[i]);
  }
}
