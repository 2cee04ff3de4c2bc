package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.ArrayList;
import java.util.Arrays;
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
  private final ReferenceType type;
  private final BitSet places = new BitSet();
  private final List<Marks> unread = new ArrayList<>();

  Nulls(Heap heap, ReferenceType type) {
    this.heap = heap;
    this.type = type;
  }

  /** Returns the first within a range, or -1. */
  int first(int from, int to) {
    int next = places().nextSetBit(from);
    return next < to ? next : -1;
  }

  NullPointerException refusal(String name, int index, String path) {
    return new NullPointerException(
        name
            + " has a null at ["
            + index
            + "]"
            + path
            + ", which a device cannot hold"
            + heap.where);
  }

  /** Takes over the elements. Any other one stands in for a null. */
  void upload(@Nullable Object[] elements, Span whole, int from, String name) {
    BitSet absent = places();
    Object any = null;
    for (int i = 0; i < elements.length; i++) {
      absent.set(from + i, elements[i] == null);
      String path = elements[i] == null ? null : type.nullPath(elements[i]);
      if (path != null) {
        throw refusal(name, from + i, path);
      }
      any = any == null ? elements[i] : any;
    }
    if (any != null) {
      for (int i = 0; i < elements.length; i++) {
        elements[i] = elements[i] == null ? any : elements[i];
      }
      heap.backend.upload(whole.slice(from, from + elements.length), elements, 0);
    }
  }

  /** Leaves out the nulls, since a constructor might refuse the bits in their place. */
  void download(Span whole, int from, int to, Object[] into, String place) {
    BitSet absent = places().get(from, to);
    for (int start = 0, stop; start < to - from; start = stop) {
      stop = absent.get(start) ? absent.nextClearBit(start) : absent.nextSetBit(start);
      stop = stop < 0 ? to - from : stop;
      if (absent.get(start)) {
        Arrays.fill(into, start, stop, null);
      } else {
        heap.download(whole.slice(from + start, from + stop), into, start, place);
      }
    }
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
