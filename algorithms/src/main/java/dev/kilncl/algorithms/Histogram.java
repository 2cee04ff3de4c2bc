package dev.kilncl.algorithms;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.Grid;
import java.util.function.IntUnaryOperator;

/** Counts values in bins. A group counts a span in local memory, if the bins fit there. */
record Histogram(DeviceContext context, Form form) {
  private static final int LOCAL_BINS = 4096;
  private static final int SPAN = 1 << 15;

  void run(DeviceInts values, DeviceInts counts) {
    Grid grid = start(values, counts);
    if (form == Form.CORES) {
      kernels().onCore(grid, values, counts);
    } else {
      kernels().inGroup(grid, values, counts);
    }
  }

  void run(DeviceBytes values, DeviceInts counts) {
    Grid grid = start(values, counts);
    if (form == Form.CORES) {
      kernels().onCore(grid, values, counts);
    } else {
      kernels().inGroup(grid, values, counts);
    }
  }

  void run(DeviceFloats values, float low, float high, DeviceInts counts) {
    float width = (float) (((double) high - low) / Math.max(1, counts.length()));
    Arguments.require(
        Float.isFinite(high - low) && width >= Float.MIN_NORMAL,
        "Cannot cut the range from low = %s to high = %s into %d bins",
        low,
        high,
        counts.length());
    Bins bins = new Bins(low, high, width, counts.length());
    Grid grid = start(values, counts);
    if (form == Form.CORES) {
      kernels().onCore(grid, values, bins, counts);
    } else {
      kernels().inGroup(grid, values, bins, counts);
    }
  }

  private static Grid start(DeviceArray values, DeviceInts counts) {
    counts.fill(0);
    return Grid.groups(Spans.count(values.length(), SPAN));
  }

  private HistogramLauncher kernels() {
    return HistogramLauncher.on(context);
  }

  @Kernel(group = 1)
  static void onCore(WorkItem w, int[] values, int[] counts) {
    count(w, values.length, i -> values[i], counts);
  }

  @Kernel(group = 1)
  static void onCore(WorkItem w, byte[] values, int[] counts) {
    count(w, values.length, i -> Byte.toUnsignedInt(values[i]), counts);
  }

  @Kernel(group = 1)
  static void onCore(WorkItem w, float[] values, Bins bins, int[] counts) {
    count(w, values.length, i -> bins.of(values[i]), counts);
  }

  @Kernel(group = Spans.GROUP)
  static void inGroup(WorkItem w, int[] values, int[] counts) {
    count(w, values.length, i -> values[i], counts);
  }

  @Kernel(group = Spans.GROUP)
  static void inGroup(WorkItem w, byte[] values, int[] counts) {
    count(w, values.length, i -> Byte.toUnsignedInt(values[i]), counts);
  }

  @Kernel(group = Spans.GROUP)
  static void inGroup(WorkItem w, float[] values, Bins bins, int[] counts) {
    count(w, values.length, i -> bins.of(values[i]), counts);
  }

  /** Equal parts of a range. */
  record Bins(float low, float high, float width, int count) {
    /** Returns -1 for a value outside the range. The quotient is rounded, so the edges decide. */
    int of(float value) {
      if (!(value >= low && value < high)) {
        return -1;
      }
      int bin = Math.min((int) ((value - low) / width), count - 1);
      while (bin > 0 && value < start(bin)) {
        bin--;
      }
      while (bin < count - 1 && value >= start(bin + 1)) {
        bin++;
      }
      return bin;
    }

    private float start(int bin) {
      return Math.fma((float) bin, width, low);
    }
  }

  private static void count(WorkItem w, int length, IntUnaryOperator bins, int[] counts) {
    int[] near = w.localInts(LOCAL_BINS);
    int first = w.groupId(0) * SPAN;
    int steps = Math.min(SPAN, length - first);
    for (int step = w.itemIndex(); step < steps; step += w.itemCount()) {
      int bin = first + step < length ? bins.applyAsInt(first + step) : -1;
      if (Spans.holds(bin, counts.length)) {
        if (bin >= LOCAL_BINS) {
          Atomics.add(counts, bin, 1);
        } else if (w.itemCount() == 1) {
          near[bin]++;
        } else {
          Atomics.add(near, bin, 1);
        }
      }
    }
    w.barrier();
    for (int bin = w.itemIndex(); bin < Math.min(LOCAL_BINS, counts.length); bin += w.itemCount()) {
      if (near[bin] != 0) {
        Atomics.add(counts, bin, near[bin]);
      }
    }
  }
}
