package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The commands that may still be using a piece of memory, so that one on another queue can be put
 * after them. Two uses conflict if their ranges overlap and either writes. Any thread may ask, but
 * uses are added under the lock that orders the commands.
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

    /** Returns one that covers an earlier use of its queue too. */
    private Use<Q> with(Use<Q> other) {
      return new Use<>(
          queue,
          position,
          Math.min(from, other.from),
          Math.max(to, other.to),
          writes || other.writes);
    }

    private boolean isOver() {
      return queue.completed() >= position;
    }
  }

  /** Past this many, those of a queue are merged, which may order more than is needed. */
  private static final int MAX_USES = 32;

  private record Link<Q extends WorkQueue>(Use<Q> use, @Nullable Link<Q> next) {}

  private volatile @Nullable Link<Q> first;

  /** If not, all ranges count as overlapping. */
  private final boolean keepsRangesApart;

  private volatile @Nullable Q soleQueue;

  public Uses(boolean keepsRangesApart) {
    this.keepsRangesApart = keepsRangesApart;
  }

  public void add(Q queue, long position, long from, long to, boolean writes) {
    int count = 0;
    for (Link<Q> link = first; link != null; link = link.next, count++) {
      Use<Q> use = link.use;
      if (use.queue == queue && use.from == from && use.to == to && use.writes == writes) {
        use.position = position;
        return;
      }
    }
    Use<Q> added = new Use<>(queue, position, from, to, writes);
    Link<Q> kept = null;
    boolean isSole = true;
    for (Link<Q> link = first; link != null; link = link.next) {
      boolean goesOn = !link.use.isOver();
      if (goesOn && count >= MAX_USES && link.use.queue == queue) {
        added = added.with(link.use);
      } else if (goesOn) {
        isSole &= link.use.queue == queue;
        kept = new Link<>(link.use, kept);
      }
    }
    first = new Link<>(added, kept);
    soleQueue = isSole ? queue : null;
  }

  /** Returns true only if no other queue has a use that could conflict. */
  public boolean areOnlyBy(Q queue) {
    return soleQueue == queue;
  }

  /** Lists the conflicting uses that are not known to be over, but for those of one queue. */
  public List<Use<Q>> conflicts(long from, long to, boolean writes, @Nullable Q except) {
    List<Use<Q>> found = List.of();
    for (Link<Q> link = first; link != null; link = link.next) {
      Use<Q> use = link.use;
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
  public boolean areOver() {
    for (Link<Q> link = first; link != null; link = link.next) {
      Use<Q> use = link.use;
      if (!use.isOver()) {
        return false;
      }
    }
    return true;
  }
}
