package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which faults have spoilt which elements. The cost of a question depends on the range that it is
 * about, and not on the marks elsewhere. Not thread-safe.
 */
final class Marks {
  /** A read throws if any fault marks its elements, so a loop need not add one in every round. */
  static final int ENOUGH = 16;

  /** Elements with the same faults. It starts at its key. */
  private static final class Segment {
    int end;
    final List<Unseen> faults;

    Segment(int end, List<Unseen> faults) {
      this.end = end;
      this.faults = new ArrayList<>(faults);
    }

    boolean prune() {
      faults.removeIf(each -> each.state == Unseen.State.SEEN);
      return faults.isEmpty();
    }
  }

  private final Map<Storage, NavigableMap<Integer, Segment>> storages = new HashMap<>();

  /** Adds the faults that mark any of a span to a set, until that has so many. */
  void collect(Span span, Set<Unseen> found, int most) {
    NavigableMap<Integer, Segment> segments = storages.get(span.storage());
    if (segments == null || span.length() == 0) {
      return;
    }
    Integer before = segments.floorKey(span.offset());
    Iterator<Segment> each =
        segments.subMap(before == null ? span.offset() : before, span.end()).values().iterator();
    while (found.size() < most && each.hasNext()) {
      Segment segment = each.next();
      if (segment.prune()) {
        each.remove();
      } else if (segment.end > span.offset()) {
        found.addAll(segment.faults);
      }
    }
  }

  /** Marks what has been computed from spoilt elements. */
  void inherit(Span span, Set<Unseen> causes) {
    for (Segment segment : cover(span)) {
      for (Unseen cause : causes) {
        if (segment.faults.size() < ENOUGH && !segment.faults.contains(cause)) {
          segment.faults.add(cause);
        }
      }
    }
  }

  /**
   * Marks what a faulted launch writes, but for the elements that have enough faults, one of them
   * its thread's. Returns such a fault if that left nothing to mark.
   */
  @Nullable Unseen add(List<Span> spans, Unseen fault) {
    Unseen earlier = null;
    boolean hasMarked = false;
    for (Span span : spans) {
      for (Segment segment : cover(span)) {
        Unseen sibling = segment.faults.size() < ENOUGH ? null : makeRoom(segment, fault.thread);
        if (sibling != null) {
          earlier = sibling;
        } else {
          segment.faults.add(fault);
          hasMarked = true;
        }
      }
    }
    return hasMarked ? null : earlier;
  }

  /**
   * Drops the marks on closed arrays, and adds the faults of the rest to a set. Returns a measure
   * of the work that this took.
   */
  int sweep(Set<Unseen> marking) {
    int size = 0;
    storages.keySet().removeIf(Storage::isReleased);
    for (NavigableMap<Integer, Segment> segments : storages.values()) {
      segments.values().removeIf(Segment::prune);
      segments.values().forEach(segment -> marking.addAll(segment.faults));
      size += segments.size();
    }
    storages.values().removeIf(Map::isEmpty);
    return size;
  }

  void clear() {
    storages.clear();
  }

  /** Returns the latest fault that is due to a thread, or else drops one that is due to none. */
  private static @Nullable Unseen makeRoom(Segment segment, Thread thread) {
    int orphan = -1;
    for (int i = segment.faults.size() - 1; i >= 0; i--) {
      Unseen each = segment.faults.get(i);
      if (each.isDueTo(thread)) {
        return each;
      } else if (orphan < 0 && each.isOrphan()) {
        orphan = i;
      }
    }
    if (orphan >= 0) {
      segment.faults.remove(orphan);
    }
    return null;
  }

  /** Returns segments that make up just this span, without the faults that have been seen. */
  private Collection<Segment> cover(Span span) {
    if (span.length() == 0) {
      return List.of();
    }
    NavigableMap<Integer, Segment> segments =
        storages.computeIfAbsent(span.storage(), unused -> new TreeMap<>());
    split(segments, span.offset());
    split(segments, span.end());
    int at = span.offset();
    while (at < span.end()) {
      Segment segment = segments.get(at);
      if (segment == null) {
        Integer next = segments.higherKey(at);
        segment = new Segment(next == null ? span.end() : Math.min(next, span.end()), List.of());
        segments.put(at, segment);
      }
      segment.prune();
      at = segment.end;
    }
    return segments.subMap(span.offset(), span.end()).values();
  }

  private static void split(NavigableMap<Integer, Segment> segments, int at) {
    Map.Entry<Integer, Segment> before = segments.lowerEntry(at);
    if (before != null && before.getValue().end > at) {
      segments.put(at, new Segment(before.getValue().end, before.getValue().faults));
      before.getValue().end = at;
    }
  }
}
