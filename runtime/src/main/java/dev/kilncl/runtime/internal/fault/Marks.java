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
  /** A launch that reads more segments than this is taken to be spoilt by any earlier fault. */
  private static final int MOST_INHERITED = 256;

  /** Elements with the same faults. It starts at its key. */
  private static final class Segment {
    final Taint taint = new Taint();
    int end;

    Segment(int end) {
      this.end = end;
    }
  }

  private final Map<Storage, NavigableMap<Integer, Segment>> storages = new HashMap<>();

  /**
   * Passes the marks of what a launch reads on to what it writes.
   *
   * @param latest the number of the last fault so far
   */
  void inherit(Footprint launch, long latest) {
    Taint causes = new Taint();
    for (Span span : launch.reads()) {
      int count = 0;
      for (Iterator<Segment> each = within(span).iterator(); each.hasNext(); count++) {
        if (count == MOST_INHERITED) {
          causes.addUnnamed(0, latest);
          break;
        }
        Taint taint = each.next().taint;
        if (taint.isEmpty()) {
          each.remove();
          count--;
        } else {
          causes.addAll(taint);
        }
      }
    }
    if (!causes.isEmpty()) {
      cover(launch.writes()).forEach(taint -> taint.addAll(causes));
    }
  }

  /**
   * Marks what a faulted launch writes. If all of that has its fill of faults, as in a loop,
   * returns instead one of them that the same calls would throw.
   */
  @Nullable Unseen add(List<Span> spans, Unseen fault) {
    List<Taint> taints = cover(spans);
    if (!taints.isEmpty() && taints.stream().allMatch(Taint::isFull)) {
      for (Unseen earlier : List.copyOf(taints.get(0).named())) {
        if (earlier.isDueTo(fault.thread)
            && earlier.queue == fault.queue
            && taints.stream().allMatch(taint -> taint.named().contains(earlier))) {
          return earlier;
        }
      }
    }
    taints.forEach(taint -> taint.add(fault));
    return null;
  }

  /** Removes the marks of a span, and adds them to a set of faults and to a range of numbers. */
  void take(Span span, Set<Unseen> named, Taint unnamed) {
    if (!within(span).isEmpty()) {
      for (Taint taint : cover(List.of(span))) {
        named.addAll(taint.named());
        unnamed.addAll(taint);
      }
      within(span).clear();
    }
  }

  /**
   * Drops the marks on closed arrays, and adds the faults of the rest to a set. Returns a measure
   * of the work that this took.
   */
  int sweep(Set<Unseen> marking) {
    int size = 0;
    storages.keySet().removeIf(Storage::isReleased);
    for (NavigableMap<Integer, Segment> segments : storages.values()) {
      segments.values().removeIf(segment -> segment.taint.isEmpty());
      segments.values().forEach(segment -> marking.addAll(segment.taint.named()));
      size += segments.size();
    }
    storages.values().removeIf(Map::isEmpty);
    return size;
  }

  void clear() {
    storages.clear();
  }

  /** Returns a view of the segments that share an element with a span. */
  private Collection<Segment> within(Span span) {
    NavigableMap<Integer, Segment> segments = storages.get(span.storage);
    if (segments == null || span.length == 0) {
      return List.of();
    }
    Map.Entry<Integer, Segment> before = segments.lowerEntry(span.offset);
    boolean straddles = before != null && before.getValue().end > span.offset;
    return segments.subMap(straddles ? before.getKey() : span.offset, span.end).values();
  }

  /** Returns the taints of segments that make up just these spans. */
  private List<Taint> cover(List<Span> spans) {
    for (Span span : spans) {
      if (span.length > 0) {
        cover(span);
      }
    }
    List<Taint> taints = new ArrayList<>();
    spans.forEach(span -> within(span).forEach(segment -> taints.add(segment.taint)));
    return taints;
  }

  private void cover(Span span) {
    NavigableMap<Integer, Segment> segments =
        storages.computeIfAbsent(span.storage, unused -> new TreeMap<>());
    split(segments, span.offset);
    split(segments, span.end);
    int at = span.offset;
    while (at < span.end) {
      Segment segment = segments.get(at);
      if (segment == null) {
        Integer next = segments.higherKey(at);
        segment = new Segment(next == null ? span.end : Math.min(next, span.end));
        segments.put(at, segment);
      }
      at = segment.end;
    }
  }

  private static void split(NavigableMap<Integer, Segment> segments, int at) {
    Map.Entry<Integer, Segment> before = segments.lowerEntry(at);
    if (before != null && before.getValue().end > at) {
      Segment rest = new Segment(before.getValue().end);
      rest.taint.addAll(before.getValue().taint);
      segments.put(at, rest);
      before.getValue().end = at;
    }
  }
}
