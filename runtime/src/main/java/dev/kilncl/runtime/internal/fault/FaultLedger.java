package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.internal.memory.Span;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The faults of one context that nobody has seen yet, each with the memory that it marks.
 *
 * <p>A launch is recorded after those that it depends on. Throwing a fault removes it, and with it
 * all of its marks. A future only reports a fault: nobody may ever look at the future, so the marks
 * stay until somebody has.
 */
public final class FaultLedger {
  /** The faults that a future carries. */
  public final class Report {
    private final Unseen entry;

    private Report(Unseen entry) {
      this.entry = entry;
    }

    public Throwable exception() {
      return entry.fault.exception();
    }

    /** Removes the marks, since the application has seen the faults. */
    public void acknowledge() {
      take(entry::equals);
    }
  }

  /** Past this many unseen faults of one thread on one queue, further ones join its latest. */
  private static final int MAX_PER_THREAD = 64;

  private final List<Unseen> unseen = new ArrayList<>();
  private volatile boolean empty = true;

  public boolean isEmpty() {
    return empty;
  }

  /** Records a finished launch, and its fault if it had one that its caller did not wait for. */
  public synchronized void record(Footprint launch, @Nullable Fault fault) {
    if (fault != null) {
      Unseen owner = earlierFault(launch);
      if (owner == null) {
        owner = new Unseen(fault, launch);
        unseen.add(owner);
        empty = false;
      } else {
        owner.fault.suppress(fault);
      }
      owner.mark(launch.writes());
    }
    for (Unseen each : unseen) {
      if (each.marksAny(launch.reads())) {
        each.mark(launch.writes());
      }
    }
  }

  /**
   * Drops the marks on closed arrays. Every launch must have been recorded, since one that read
   * such an array still has to pass the mark on.
   */
  public synchronized void forgetClosedArrays() {
    Unseen orphan = null;
    for (Iterator<Unseen> iterator = unseen.iterator(); iterator.hasNext(); ) {
      Unseen each = iterator.next();
      each.forgetReleased();
      if (each.marks.isEmpty() && each.isReported) {
        iterator.remove();
        empty = unseen.isEmpty();
        continue;
      }
      // Only closing the context can throw these now, so one entry serves for them all.
      if (each.marks.isEmpty() && !each.thread.isAlive() && unseen.size() > MAX_PER_THREAD) {
        if (orphan == null) {
          orphan = each;
        } else {
          orphan.fault.suppress(each.fault);
          iterator.remove();
        }
      }
    }
  }

  /** Throws what marks the given memory, or else the reader's own fault, if there is either. */
  public void throwIfMarked(List<Span> reads, @Nullable Fault own) {
    Fault fault = empty ? null : take(each -> each.marksAny(reads));
    if (fault != null && own != null) {
      fault.suppress(own);
    }
    raise(fault == null ? own : fault);
  }

  /** Throws the faults of a thread's launches: all, or those up to a position in one queue. */
  public void throwOwn(Thread thread, @Nullable Object queue, long position) {
    if (!empty) {
      raise(
          take(
              each ->
                  each.isDueTo(thread)
                      && (queue == null || (each.queue == queue && each.position <= position))));
    }
  }

  public void throwAny() {
    if (!empty) {
      raise(take(each -> !each.isReported));
    }
  }

  /** Reports the faults of a thread's launches, up to a position in each queue, if it has any. */
  public synchronized @Nullable Report report(Thread thread, ToLongFunction<Object> positions) {
    Unseen first = null;
    int reported = 0;
    for (Unseen each : List.copyOf(unseen)) {
      if (each.isReported) {
        reported++;
      } else if (each.isDueTo(thread) && each.position <= positions.applyAsLong(each.queue)) {
        if (first == null) {
          first = each;
        } else {
          first.fault.suppress(each.fault);
          merge(each, first);
        }
      }
    }
    if (first == null) {
      return null;
    } else if (reported >= MAX_PER_THREAD) {
      merge(unseen.stream().filter(each -> each.isReported).findFirst().orElseThrow(), first);
    }
    first.isReported = true;
    return new Report(first);
  }

  private void merge(Unseen from, Unseen into) {
    into.mark(from.marks);
    unseen.remove(from);
  }

  /** Finds the fault of the same thread from which a new one probably follows. */
  private @Nullable Unseen earlierFault(Footprint launch) {
    Unseen latest = null;
    int count = 0;
    for (Unseen each : unseen) {
      if (each.isDueTo(launch.thread()) && each.queue == launch.queue()) {
        if (each.marksAny(launch.reads())) {
          return each;
        }
        latest = each;
        count++;
      }
    }
    return count < MAX_PER_THREAD ? null : latest;
  }

  /** Removes the chosen faults, and returns the first with the others suppressed. */
  private synchronized @Nullable Fault take(Predicate<Unseen> chosen) {
    Fault first = null;
    for (Iterator<Unseen> iterator = unseen.iterator(); iterator.hasNext(); ) {
      Unseen each = iterator.next();
      if (chosen.test(each)) {
        iterator.remove();
        if (first == null) {
          first = each.fault;
        } else {
          first.suppress(each.fault);
        }
      }
    }
    empty = unseen.isEmpty();
    return first;
  }

  private static void raise(@Nullable Fault fault) {
    if (fault != null) {
      fault.raise();
    }
  }

  private static final class Unseen {
    final Fault fault;
    final Thread thread;
    final Object queue;
    final long position;
    boolean isReported;
    private final List<Span> marks = new ArrayList<>();

    Unseen(Fault fault, Footprint launch) {
      this.fault = fault;
      thread = launch.thread();
      queue = launch.queue();
      position = launch.position();
    }

    boolean isDueTo(Thread caller) {
      return !isReported && thread.equals(caller);
    }

    boolean marksAny(List<Span> spans) {
      return spans.stream().anyMatch(span -> marks.stream().anyMatch(span::overlaps));
    }

    void mark(List<Span> spans) {
      for (Span span : spans) {
        if (marks.stream().noneMatch(mark -> mark.contains(span))) {
          marks.add(span);
        }
      }
    }

    void forgetReleased() {
      marks.removeIf(mark -> mark.storage().isReleased());
    }
  }
}
