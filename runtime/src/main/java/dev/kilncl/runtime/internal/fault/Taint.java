package dev.kilncl.runtime.internal.fault;

import java.util.ArrayList;
import java.util.List;

/**
 * The faults that have spoilt some elements, in bounded room: the latest few by name, and of
 * earlier ones only the range of their numbers.
 */
final class Taint {
  private static final int MOST_NAMED = 16;

  /** Oldest first. */
  private final List<Unseen> named = new ArrayList<>();

  private long firstUnnamed = Long.MAX_VALUE;
  private long lastUnnamed = -1;

  /** Returns the named faults that are still unseen, not to be changed. */
  List<Unseen> named() {
    named.removeIf(each -> each.state == Unseen.State.SEEN);
    return named;
  }

  boolean isFull() {
    return named().size() == MOST_NAMED;
  }

  boolean isEmpty() {
    return named().isEmpty() && !hasUnnamed();
  }

  boolean hasUnnamed() {
    return firstUnnamed <= lastUnnamed;
  }

  boolean mayHaveUnnamed(Unseen fault) {
    return fault.number <= lastUnnamed && fault.lastNumber >= firstUnnamed;
  }

  void add(Unseen fault) {
    int place = named.size();
    while (place > 0 && named.get(place - 1).number >= fault.number) {
      place--;
    }
    if (place == named.size() || named.get(place) != fault) {
      named.add(place, fault);
    }
    if (named.size() > MOST_NAMED && named().size() > MOST_NAMED) {
      long oldest = named.remove(0).number;
      addUnnamed(oldest, oldest);
    }
  }

  void addAll(Taint other) {
    other.named().forEach(this::add);
    addUnnamed(other.firstUnnamed, other.lastUnnamed);
  }

  void addUnnamed(long first, long last) {
    firstUnnamed = Math.min(firstUnnamed, first);
    lastUnnamed = Math.max(lastUnnamed, last);
  }
}
