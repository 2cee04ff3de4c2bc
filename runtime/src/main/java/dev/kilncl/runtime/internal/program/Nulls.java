package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which elements of an array of records or enums are null. A device cannot hold that, so it has any
 * bits in their place, and a loop that only writes the array marks what it stores.
 */
final class Nulls {
  /** A byte for each element from some place on, which a loop's store sets. */
  private record Marks(int first, Span bytes) {}

  private final Heap heap;
  private final BitSet places = new BitSet();
  private final List<Marks> unread = new ArrayList<>();

  Nulls(Heap heap) {
    this.heap = heap;
  }

  /** Returns the marks for a loop that may store to a range, or null if that has no null. */
  @Nullable Span marks(int first, int count) {
    int next = places.nextSetBit(first);
    if (next < 0 || next >= first + count) {
      return null;
    }
    Marks last = unread.isEmpty() ? null : unread.get(unread.size() - 1);
    if (last == null || last.first != first || last.bytes.length != count) {
      last = new Marks(first, heap.reserve(ElementType.BYTE, count));
      unread.add(last);
      heap.backend.fill(last.bytes, new byte[1], heap.queue);
    }
    return last.bytes;
  }

  /** Returns the places, to be read or changed. Waits for the loops that have marks. */
  BitSet places() {
    for (Marks marks : unread) {
      byte[] bytes = new byte[marks.bytes.length];
      heap.download(marks.bytes, bytes, 0, "wait to learn which records of a new array are null");
      for (int i = 0; i < bytes.length; i++) {
        if (bytes[i] != 0) {
          places.clear(marks.first + i);
        }
      }
    }
    releaseMarks();
    return places;
  }

  /** Follows a copy of elements, which may overlap their target. */
  void copy(int to, Nulls other, int from, int count) {
    BitSet absent = other.places().get(from, from + count);
    places().clear(to, to + count);
    absent.stream().forEach(at -> places.set(to + at));
  }

  /** Takes all elements for stored. */
  void clear() {
    places.clear();
    releaseMarks();
  }

  private void releaseMarks() {
    while (!unread.isEmpty()) {
      unread.remove(unread.size() - 1).bytes.storage.release();
    }
  }
}
