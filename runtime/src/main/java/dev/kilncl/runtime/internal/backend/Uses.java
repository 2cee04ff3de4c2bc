package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The commands that may still be using a piece of memory, so that one on another queue can be put
 * after them. Two uses conflict if their ranges overlap and either writes.
 */
public final class Uses<Q extends WorkQueue> {
  /** A range that the commands of a queue use, up to a position. */
  public static final class Use<Q extends WorkQueue> {
    private final Q queue;
    private final long from;
    private final long to;
    private final boolean writes;
    private volatile long position;

    private Use(Q queue, long position, long from, long to, boolean writes) {
      this.queue = queue;
      this.position = position;
      this.from = from;
      this.to = to;
      this.writes = writes;
    }

    public Q queue() {
      return queue;
    }

    public long position() {
      return position;
    }

    private boolean isOver() {
      return queue.completed() >= position;
    }
  }

  /** Past this many, those of a queue are merged, which may order more than is needed. */
  private static final int MAX_USES = 32;

  private final List<Use<Q>> uses = new ArrayList<>(2);

  /** If not, all ranges count as overlapping. */
  private final boolean keepsRangesApart;

  public Uses(boolean keepsRangesApart) {
    this.keepsRangesApart = keepsRangesApart;
  }

  public synchronized void add(Q queue, long position, long from, long to, boolean writes) {
    boolean found = false;
    for (int i = uses.size() - 1; i >= 0; i--) {
      Use<Q> use = uses.get(i);
      if (use.queue == queue && use.from == from && use.to == to && use.writes == writes) {
        use.position = position;
        found = true;
      } else if (use.isOver()) {
        uses.remove(i);
      }
    }
    if (!found) {
      Use<Q> use = new Use<>(queue, position, from, to, writes);
      uses.add(uses.size() < MAX_USES ? use : merge(use));
    }
  }

  /** Lists the conflicting uses that are not known to be over, but for those of one queue. */
  public synchronized List<Use<Q>> conflicts(
      long from, long to, boolean writes, @Nullable Q except) {
    List<Use<Q>> found = List.of();
    for (int i = 0; i < uses.size(); i++) {
      Use<Q> use = uses.get(i);
      if (use.queue != except
          && (writes || use.writes)
          && (!keepsRangesApart || Math.max(from, use.from) < Math.min(to, use.to))
          && !use.isOver()) {
        found = found.isEmpty() ? new ArrayList<>() : found;
        found.add(use);
      }
    }
    return found;
  }

  /** Waits until the range may be read, or written. */
  public void await(long from, long to, boolean writes) {
    for (Use<Q> use : conflicts(from, to, writes, null)) {
      use.queue.await(use.position, Deadline.NONE);
    }
  }

  /** Returns whether all uses are known to be over. */
  public synchronized boolean areOver() {
    for (int i = 0; i < uses.size(); i++) {
      if (!uses.get(i).isOver()) {
        return false;
      }
    }
    return true;
  }

  /** Removes the other uses of a queue, and returns one that covers them too. */
  private Use<Q> merge(Use<Q> latest) {
    long from = latest.from;
    long to = latest.to;
    boolean writes = latest.writes;
    for (int i = uses.size() - 1; i >= 0; i--) {
      if (uses.get(i).queue == latest.queue) {
        Use<Q> use = uses.remove(i);
        from = Math.min(from, use.from);
        to = Math.max(to, use.to);
        writes |= use.writes;
      }
    }
    return new Use<>(latest.queue, latest.position, from, to, writes);
  }
}
