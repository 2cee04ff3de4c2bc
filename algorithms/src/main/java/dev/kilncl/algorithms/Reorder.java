package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceBooleans;
import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceChars;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import dev.kilncl.runtime.DeviceShorts;
import java.util.function.Consumer;

/** Puts arrays of any primitive type into the order that an array of indices gives. */
final class Reorder {
  private Reorder() {}

  /** An array's elements in their new order, and how to copy them back. */
  private record Copy(DeviceArray elements, Runnable back) implements AutoCloseable {
    @Override
    public void close() {
      elements.close();
    }
  }

  /** Writes neither array until nothing can fail any more, so that keys and values stay paired. */
  static void both(DeviceContext context, DeviceInts order, DeviceArray keys, DeviceArray values) {
    try (Copy newKeys = copy(context, order, keys);
        Copy newValues = copy(context, order, values)) {
      newKeys.back().run();
      newValues.back().run();
    }
  }

  private static Copy copy(DeviceContext context, DeviceInts order, DeviceArray array) {
    ReorderLauncher kernels = ReorderLauncher.on(context);
    int n = order.length();
    if (array instanceof DeviceInts in) {
      return fill(context.ints(n), out -> kernels.gather(n, order, in, out), in::copyFrom);
    } else if (array instanceof DeviceLongs in) {
      return fill(context.longs(n), out -> kernels.gather(n, order, in, out), in::copyFrom);
    } else if (array instanceof DeviceFloats in) {
      return fill(context.floats(n), out -> kernels.gather(n, order, in, out), in::copyFrom);
    } else if (array instanceof DeviceDoubles in) {
      return fill(context.doubles(n), out -> kernels.gather(n, order, in, out), in::copyFrom);
    } else if (array instanceof DeviceBytes in) {
      return fill(context.bytes(n), out -> kernels.gather(n, order, in, out), in::copyFrom);
    } else if (array instanceof DeviceShorts in) {
      return fill(context.shorts(n), out -> kernels.gather(n, order, in, out), in::copyFrom);
    } else if (array instanceof DeviceChars in) {
      return fill(context.chars(n), out -> kernels.gather(n, order, in, out), in::copyFrom);
    } else if (array instanceof DeviceBooleans in) {
      return fill(context.booleans(n), out -> kernels.gather(n, order, in, out), in::copyFrom);
    }
    throw new AssertionError(array);
  }

  private static <A extends DeviceArray> Copy fill(
      A elements, Consumer<A> gather, Consumer<A> back) {
    try {
      gather.accept(elements);
      return new Copy(elements, () -> back.accept(elements));
    } catch (RuntimeException | Error e) {
      elements.close();
      throw e;
    }
  }

  @Kernel
  static void number(@Index int i, int[] order) {
    order[i] = i;
  }

  @Kernel
  static void gather(@Index int i, int[] order, int[] in, int[] out) {
    out[i] = in[order[i]];
  }

  @Kernel
  static void gather(@Index int i, int[] order, long[] in, long[] out) {
    out[i] = in[order[i]];
  }

  @Kernel
  static void gather(@Index int i, int[] order, float[] in, float[] out) {
    out[i] = in[order[i]];
  }

  @Kernel
  static void gather(@Index int i, int[] order, double[] in, double[] out) {
    out[i] = in[order[i]];
  }

  @Kernel
  static void gather(@Index int i, int[] order, byte[] in, byte[] out) {
    out[i] = in[order[i]];
  }

  @Kernel
  static void gather(@Index int i, int[] order, short[] in, short[] out) {
    out[i] = in[order[i]];
  }

  @Kernel
  static void gather(@Index int i, int[] order, char[] in, char[] out) {
    out[i] = in[order[i]];
  }

  @Kernel
  static void gather(@Index int i, int[] order, boolean[] in, boolean[] out) {
    out[i] = in[order[i]];
  }
}
