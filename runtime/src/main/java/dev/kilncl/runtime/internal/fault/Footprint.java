package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.internal.memory.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The device arrays that one launch reads and writes, and who made it. */
public final class Footprint {
  /** Where a launch was made. */
  public interface Queue {
    /** Returns whether no further wait can name this queue. */
    boolean isClosing();
  }

  /** The launch's place in its queue. */
  public final long position;

  final Thread thread = Thread.currentThread();
  final Queue queue;
  private final @Nullable Span[] spans;
  private final boolean[] read;
  private final boolean[] written;

  /** Takes arrays that will not change. A span for which there are no flags does not count. */
  public Footprint(
      @Nullable Span[] spans, boolean[] read, boolean[] written, Queue queue, long position) {
    this.spans = spans;
    this.read = read;
    this.written = written;
    this.queue = queue;
    this.position = position;
  }

  public static Footprint ofCopy(Span source, Span target, Queue queue, long position) {
    return new Footprint(
        new Span[] {source, target},
        new boolean[] {true},
        new boolean[] {false, true},
        queue,
        position);
  }

  public List<Span> reads() {
    return select(read);
  }

  public List<Span> writes() {
    return select(written);
  }

  private List<Span> select(boolean[] flags) {
    List<Span> found = new ArrayList<>();
    for (int i = 0; i < flags.length; i++) {
      Span span = spans[i];
      if (flags[i] && span != null) {
        found.add(span);
      }
    }
    return found;
  }
}
