package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.internal.memory.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
  /** Faults that are no longer due to their thread. */
  public final class Report {
    private final List<Unseen> entries;
    private final Throwable exception;

    private Report(List<Unseen> entries) {
      this.entries = entries;
      exception = join(entries).exception();
    }

    /** Returns the first, with the others suppressed. */
    public Throwable exception() {
      return exception;
    }

    /** Notes that the application has been given the faults. They still mark their arrays. */
    public void noteDelivered() {
      entries.forEach(each -> UnreadFaults.remove(each.fault));
    }

    /** Logs the faults that the application has not been given. */
    public void log() {
      UnreadFaults.log(entries.stream().map(each -> each.fault).toList());
    }

    /** Removes the marks, since the application has seen the faults. */
    public void acknowledge() {
      synchronized (FaultLedger.this) {
        entries.forEach(FaultLedger.this::remove);
      }
    }
  }

  /** Up to so many faults that mark nothing stay apart, so that each future gets its own. */
  private static final int MOST_UNMARKED = 64;

  private static final Comparator<Unseen> IN_ORDER = Comparator.comparingLong(each -> each.number);

  private final Marks marks = new Marks();
  private final Map<Thread, Set<Unseen>> due = new HashMap<>();
  private final Set<Unseen> reported = new HashSet<>();
  private long recorded;
  private long untilSweep;
  private volatile boolean empty = true;

  public boolean isEmpty() {
    return empty;
  }

  /** Records a finished launch, and its fault if it had one that its caller did not wait for. */
  public synchronized void record(Footprint launch, @Nullable Fault fault) {
    untilSweep--;
    marks.inherit(launch, recorded - 1);
    if (fault != null) {
      Unseen entry = new Unseen(fault, recorded++, launch);
      Unseen earlier = marks.add(launch.writes(), entry);
      if (earlier != null) {
        earlier.join(entry);
      } else {
        due.computeIfAbsent(entry.thread, unused -> new LinkedHashSet<>()).add(entry);
        empty = false;
        UnreadFaults.add(fault);
      }
    }
  }

  /**
   * Now and then drops the marks on closed arrays. Every launch must have been recorded, since one
   * that read such an array still has to pass the mark on.
   */
  public synchronized void forgetClosedArrays() {
    if (untilSweep > 0) {
      return;
    }
    Set<Unseen> marking = new HashSet<>();
    int size = marks.sweep(marking);
    reported.retainAll(marking);
    List<Unseen> all = allDue();
    List<Unseen> unmarked = all.stream().filter(each -> !marking.contains(each)).toList();
    if (unmarked.size() > MOST_UNMARKED) {
      joinAlike(unmarked);
    }
    untilSweep = ((long) size + all.size()) / 2;
    noteIfEmpty();
  }

  /** Throws what marks the given memory, or else the reader's own fault, if there is either. */
  public void throwIfMarked(List<Span> reads, @Nullable Fault own) {
    Fault fault = null;
    if (!empty) {
      synchronized (this) {
        fault = takeMarks(reads);
      }
    }
    if (fault != null && own != null) {
      fault.suppress(own);
    }
    raise(fault == null ? own : fault);
  }

  /** Throws the faults of the calling thread's launches. */
  public void throwOwn() {
    if (!empty) {
      throwOwn(queue -> Long.MAX_VALUE);
    }
  }

  /** Throws those up to a position in each queue. */
  public void throwOwn(ToLongFunction<Footprint.Queue> positions) {
    Fault fault;
    synchronized (this) {
      fault = take(dueTo(Thread.currentThread(), positions));
    }
    raise(fault);
  }

  public void throwAny() {
    Fault fault;
    synchronized (this) {
      fault = take(allDue());
    }
    raise(fault);
  }

  /** Reports the faults of a thread's launches, up to a position in each queue, if it has any. */
  public synchronized @Nullable Report report(
      Thread thread, ToLongFunction<Footprint.Queue> positions) {
    return report(dueTo(thread, positions));
  }

  /** Logs the faults of the threads that have ended. */
  public void logOrphans() {
    Report report;
    synchronized (this) {
      List<Unseen> orphans = new ArrayList<>();
      due.forEach((thread, own) -> orphans.addAll(thread.isAlive() ? Set.of() : own));
      report = report(orphans);
    }
    if (report != null) {
      report.log();
    }
  }

  private @Nullable Report report(List<Unseen> entries) {
    for (Unseen each : entries) {
      withdraw(each);
      each.state = Unseen.State.REPORTED;
      reported.add(each);
    }
    return entries.isEmpty() ? null : new Report(entries);
  }

  private @Nullable Fault takeMarks(List<Span> reads) {
    Set<Unseen> named = new HashSet<>();
    Taint unnamed = new Taint();
    reads.forEach(span -> marks.take(span, named, unnamed));
    if (!named.isEmpty() || !unnamed.hasUnnamed()) {
      return take(named);
    }
    // This one may be innocent, so it goes on marking its own arrays.
    List<Unseen> suspects = allDue();
    suspects.addAll(reported);
    Unseen suspect = suspects.stream().filter(unnamed::mayHaveUnnamed).max(IN_ORDER).orElse(null);
    if (suspect == null) {
      return null;
    }
    Objects.requireNonNull(report(List.of(suspect))).noteDelivered();
    return suspect.fault;
  }

  private List<Unseen> dueTo(Thread thread, ToLongFunction<Footprint.Queue> positions) {
    return due.getOrDefault(thread, Set.of()).stream()
        .filter(each -> each.position <= positions.applyAsLong(each.queue))
        .toList();
  }

  private List<Unseen> allDue() {
    List<Unseen> all = new ArrayList<>();
    due.values().forEach(all::addAll);
    return all;
  }

  /** Lets one entry serve for the faults that the same call would throw. They mark nothing. */
  private void joinAlike(List<Unseen> unmarked) {
    Map<List<Object>, Unseen> first = new HashMap<>();
    for (Unseen each : unmarked.stream().sorted(IN_ORDER).toList()) {
      List<Object> thrower =
          !each.thread.isAlive()
              ? List.of()
              : each.queue.isClosing() ? List.of(each.thread) : List.of(each.thread, each.queue);
      Unseen earlier = first.putIfAbsent(thrower, each);
      if (earlier != null) {
        earlier.join(each);
        remove(each);
      }
    }
  }

  /** Removes faults, and returns the first with the others suppressed. */
  private @Nullable Fault take(Collection<Unseen> entries) {
    entries.forEach(this::remove);
    return entries.isEmpty() ? null : join(entries);
  }

  private static Fault join(Collection<Unseen> entries) {
    return Fault.join(entries.stream().sorted(IN_ORDER).map(each -> each.fault).toList());
  }

  private void remove(Unseen entry) {
    withdraw(entry);
    reported.remove(entry);
    entry.state = Unseen.State.SEEN;
    UnreadFaults.remove(entry.fault);
    noteIfEmpty();
  }

  private void withdraw(Unseen entry) {
    Set<Unseen> own = due.get(entry.thread);
    if (own != null && own.remove(entry) && own.isEmpty()) {
      due.remove(entry.thread);
    }
  }

  private void noteIfEmpty() {
    empty = due.isEmpty() && reported.isEmpty();
    if (empty) {
      marks.clear();
    }
  }

  private static void raise(@Nullable Fault fault) {
    if (fault != null) {
      fault.raise();
    }
  }
}
