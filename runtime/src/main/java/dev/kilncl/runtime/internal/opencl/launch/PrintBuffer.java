package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.Print;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import java.util.List;

/** What one launch prints. Closing shows it, so that what came before a fault is shown too. */
final class PrintBuffer implements AutoCloseable {
  private static final int INTS = (1 << 20) / Integer.BYTES;
  private static final int HEADER_INTS = 2;

  final DeviceBuffer buffer;
  private final OpenClContext context;
  private final CompiledKernel kernel;

  private final CommandQueue queue;

  PrintBuffer(OpenClContext context, CommandQueue queue, CompiledKernel kernel) {
    this.context = context;
    this.queue = queue;
    this.kernel = kernel;
    buffer = context.pool.take((long) INTS * Integer.BYTES, true, queue);
    try {
      context.transfers.write(
          ElementType.INT, new int[] {HEADER_INTS, INTS}, 0, buffer, 0, HEADER_INTS, queue);
    } catch (RuntimeException | Error e) {
      context.pool.giveBack(buffer);
      throw e;
    }
  }

  @Override
  public void close() {
    try {
      int reserved = read(1)[0];
      boolean overflowed = Integer.compareUnsigned(reserved, INTS) > 0;
      show(read(overflowed ? INTS : reserved));
      if (overflowed) {
        Log.warn(
            "Some of what "
                + kernel.name()
                + " printed did not fit in its buffer of 1 MiB. Print from fewer work-items.");
      }
    } finally {
      context.pool.giveBack(buffer);
    }
  }

  private int[] read(int count) {
    int[] words = new int[count];
    context.transfers.read(ElementType.INT, words, 0, buffer, 0, count, queue);
    return words;
  }

  /** An entry that did not fit was left zero, and is the last. */
  private void show(int[] words) {
    List<Print> prints = kernel.prints();
    int at = HEADER_INTS;
    while (at < words.length && words[at] > 0 && words[at] <= prints.size()) {
      Print print = prints.get(words[at++] - 1);
      Object[] arguments = new Object[print.arguments().size()];
      if (at + 2 * arguments.length > words.length) {
        return;
      }
      for (int i = 0; i < arguments.length; i++) {
        long bits = Integer.toUnsignedLong(words[at]) | ((long) words[at + 1] << Integer.SIZE);
        arguments[i] = print.arguments().get(i).box(bits);
        at += 2;
      }
      System.out.printf(print.format(), arguments);
    }
  }
}
