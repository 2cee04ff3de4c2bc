package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.backend.Prefetch;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.BitSet;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a fold has left in a cell. If the host has read that fold's last result, this one starts on
 * its way at once, while the host launches the loops that come before it is needed.
 */
final class FoldResult {
  private final Heap heap;
  private final Span cell;
  private final BitSet readFolds;
  private final int fold;
  private @Nullable Prefetch ahead;

  FoldResult(Heap heap, Span cell, BitSet readFolds, int fold) {
    this.heap = heap;
    this.cell = cell;
    this.readFolds = readFolds;
    this.fold = fold;
    if (readFolds.get(fold)) {
      readFolds.clear(fold);
      ahead = heap.backend.prefetch(heap.queue, cell);
    }
  }

  /** Waits for the bits if they are on the way, and gives them once. */
  OptionalLong read(String place) {
    readFolds.set(fold);
    if (ahead == null) {
      return OptionalLong.empty();
    }
    long bits = heap.await(ahead, cell, place);
    close();
    return OptionalLong.of(bits);
  }

  void close() {
    if (ahead != null) {
      ahead.close();
      ahead = null;
    }
  }
}
