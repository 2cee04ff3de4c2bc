package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.Print;
import dev.kilncl.runtime.internal.element.ElementType;
import java.util.List;

/** What one launch prints. Closing shows it, so that what came before a fault is shown too. */
final class Printout implements AutoCloseable {
  private static final int INTS = (1 << 20) / Integer.BYTES;
  private static final int HEADER_INTS = 2;

  final Block block;
  private final OpenClBackend backend;
  private final CompiledKernel kernel;

  private final Timeline line;

  Printout(OpenClBackend backend, Timeline line, CompiledKernel kernel) {
    this.backend = backend;
    this.line = line;
    this.kernel = kernel;
    block = backend.pool.take((long) INTS * Integer.BYTES, true, line);
    try {
      backend.transfers.write(
          ElementType.INT, new int[] {HEADER_INTS, INTS}, 0, block, 0, HEADER_INTS, line);
    } catch (RuntimeException | Error e) {
      backend.pool.giveBack(block);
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
      backend.pool.giveBack(block);
    }
  }

  private int[] read(int count) {
    int[] words = new int[count];
    backend.transfers.read(ElementType.INT, words, 0, block, 0, count, line);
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
