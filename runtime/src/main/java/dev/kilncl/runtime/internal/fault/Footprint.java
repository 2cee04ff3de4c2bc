package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.internal.memory.Span;
import java.util.List;

/**
 * The device arrays that one launch reads and writes, and who made it.
 *
 * @param position the launch's place in its queue
 */
public record Footprint(
    List<Span> reads, List<Span> writes, Thread thread, Queue queue, long position) {
  /** Where a launch was made. */
  public interface Queue {
    /** Returns whether no further wait can name this queue. */
    boolean isClosing();
  }
}
