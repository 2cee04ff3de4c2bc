package dev.kilncl.runtime.internal.program;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The elements of one array, row after row, wherever they are. They get room on the device when a
 * loop first needs it. Host code sees them through a window, which grows with each miss.
 */
public final class Memory {
  private static final int FIRST_WINDOW = 256;

  /** So many stores outside the window are only enqueued. After more it is worth a wait. */
  private static final int LONE_STORES = 8;

  final ValueType type;
  final int length;

  /** Names two places that were one Java array, and that this memory holds apart. */
  @Nullable String twin;

  /** Where the elements came from, if that is a Java array. */
  @Nullable JavaSource source;

  /** The number of the last collection that reached it. */
  long reached;

  boolean isFreed;

  /** Whether a loop that is held back for fusion takes it. */
  public boolean isAwaited;

  /** Where the elements are one result of a fold. */
  @Nullable FoldResult result;

  private final Heap heap;
  private @Nullable Span span;

  /** Of the elements on the device, if they can be null. */
  private final @Nullable Nulls nulls;

  /**
   * Whether the device has all elements but the dirty ones. If not, the window is the whole array,
   * or null for those of the source, or zeros.
   */
  private boolean isOnDevice;

  private @Nullable Object window;

  /** Whether the window is an array that somebody else owns. */
  private boolean isBorrowed;

  private int first;
  private int end;
  private int dirtyFirst;
  private int dirtyEnd;
  private int misses;
  private int loneStores;

  /** Starts with zeros or nulls, or with the elements of a flat Java array, which never changes. */
  Memory(Heap heap, ValueType type, int length, @Nullable Object elements) {
    this.heap = heap;
    this.type = type;
    this.length = length;
    nulls = type instanceof ReferenceType references ? new Nulls(heap, references) : null;
    borrow(elements);
  }

  /** Takes over a reference. The elements, if given, are a copy of the device's. */
  Memory(Heap heap, Span span, @Nullable Object elements) {
    this(heap, span.storage.type, span.length, elements);
    this.span = span;
    isOnDevice = true;
  }

  private void borrow(@Nullable Object elements) {
    show(elements, 0, elements == null ? 0 : length);
    isBorrowed = elements != null;
  }

  /** Has the elements read from their Java array when they are next needed. */
  void reload() {
    requireNonNull(source).wasLent = true;
    borrow(null);
    isOnDevice = false;
  }

  /** Leaves the elements to the device alone, where other code may use them. */
  void closeWindow() {
    if (!isBorrowed) {
      update();
      show(null, 0, 0);
      misses = 0;
      loneStores = 0;
    }
  }

  private void load() {
    if (!isOnDevice && window == null && source != null) {
      borrow(source.elements());
    }
  }

  private void show(@Nullable Object elements, int from, int to) {
    window = elements;
    first = from;
    end = to;
    isBorrowed = false;
    dirtyFirst = Integer.MAX_VALUE;
    dirtyEnd = 0;
  }

  /** Returns a primitive's bits. The place is for the profile, if this has to wait. */
  long bits(int index, String place) {
    if (result != null) {
      OptionalLong ahead = result.read(place);
      if (ahead.isPresent()) {
        show(new long[] {ahead.getAsLong()}, 0, 1);
      }
    }
    return ((ElementType) type).bitsIn(windowOn(index, place), index - first);
  }

  @Nullable Object element(int index, String place) {
    return ((Object[]) windowOn(index, place))[index - first];
  }

  void setBits(int index, long bits, String place) {
    ElementType element = (ElementType) type;
    noteStores(index, index + 1, false);
    if (isOnDevice && (index < first || index >= end) && loneStores++ < LONE_STORES) {
      store(index, bits);
    } else {
      element.setBitsIn(dirty(index, place), index - first, bits);
    }
  }

  void setElement(int index, @Nullable Object value, String place) {
    noteStores(index, index + 1, false);
    ((Object[]) dirty(index, place))[index - first] = value;
  }

  private Object dirty(int index, String place) {
    Object elements = windowOn(index, place);
    if (isBorrowed) {
      Object own = type.newArray(end - first);
      System.arraycopy(elements, 0, own, 0, end - first);
      elements = own;
      show(own, first, end);
    }
    dirtyFirst = Math.min(dirtyFirst, index);
    dirtyEnd = Math.max(dirtyEnd, index + 1);
    return elements;
  }

  private Object windowOn(int index, String place) {
    load();
    if (index >= first && index < end) {
      return requireNonNull(window);
    } else if (!isOnDevice) {
      show(type.newArray(length), 0, length);
      return requireNonNull(window);
    }
    update();
    long size = (long) FIRST_WINDOW << Math.min(misses++, Integer.SIZE);
    int from = (int) (index / size * size);
    int to = (int) Math.min(from + size, length);
    Object elements = type.newArray(to - from);
    download(from, to, elements, place);
    show(elements, from, to);
    return elements;
  }

  private void download(int from, int to, Object into, String place) {
    if (nulls == null) {
      heap.download(span().slice(from, to), into, 0, place);
    } else {
      nulls.download(span(), from, to, (Object[]) into, place);
    }
  }

  /** Returns whether a range has a null. The device must be up to date. */
  public boolean hasNull(int from, int to) {
    return nulls != null && nulls.first(from, to) >= 0;
  }

  /** Refuses a null within a range that a loop may read, or that stays on the device. */
  public void requireNoNull(int from, int to) {
    if (nulls != null && hasNull(from, to)) {
      throw nulls.refusal(name(), nulls.first(from, to), "");
    }
  }

  private String name() {
    return source == null ? "A " + type.javaName() + "[]" : source.name;
  }

  /** Returns where a loop that only writes a range must mark its stores, if it must. */
  public @Nullable Span marks(int from, int count) {
    return nulls == null ? null : nulls.marks(from, count);
  }

  /** Returns the room on the device, whatever it holds. */
  public Span span() {
    if (span == null) {
      span = heap.reserve(type, length);
    }
    return span;
  }

  /** Returns whether the device lacks some element. */
  public boolean isStale() {
    return !isOnDevice || dirtyFirst < dirtyEnd;
  }

  public boolean holdsReferences() {
    return nulls != null;
  }

  /** Returns whether it matters which elements a loop writes. */
  public boolean hasSource() {
    return source != null;
  }

  /** Brings the device up to date. */
  public void update() {
    load();
    if (!isOnDevice && window == null && nulls != null) {
      nulls.places().set(0, length);
    } else if (!isOnDevice && window == null) {
      heap.backend.fill(span(), type.newArray(1), heap.queue);
    } else if (!isOnDevice) {
      send(requireNonNull(window), 0, length);
    } else if (dirtyFirst < dirtyEnd) {
      send(requireNonNull(window), dirtyFirst, dirtyEnd);
    }
    isOnDevice = true;
    dirtyFirst = Integer.MAX_VALUE;
    dirtyEnd = 0;
  }

  /** Unlike an upload, this does not wait for the loops that use the element. */
  private void store(int index, long bits) {
    Object one = type.newArray(1);
    ((ElementType) type).setBitsIn(one, 0, bits);
    heap.backend.fill(span().slice(index, index + 1), one, heap.queue);
  }

  private void send(Object elements, int from, int to) {
    if (to - from == 1 && type instanceof ElementType element) {
      store(from, element.bitsIn(elements, from - first));
    } else if (nulls != null) {
      nulls.upload(
          Arrays.copyOfRange((Object[]) elements, from - first, to - first), span(), from, name());
    } else {
      heap.backend.upload(span().slice(from, to), elements, from - first);
    }
  }

  /**
   * Notes that the device is about to store within a range. It must be up to date, unless it stores
   * every element of the array.
   */
  public void noteDeviceStores(int from, int to, boolean storesAll) {
    noteStores(from, to, storesAll);
    if (storesAll && nulls != null) {
      nulls.clear();
    }
    show(null, 0, 0);
    isOnDevice = true;
    misses = 0;
    loneStores = 0;
  }

  private void noteStores(int from, int to, boolean storesAll) {
    if (source != null && !isOnDevice) {
      source.requireSameRows();
    }
    if (twin != null) {
      throw new IllegalArgumentException(
          twin
              + " are one array, which the program writes. A device holds them apart: pass a copy for one of them"
              + heap.where);
    } else if (source != null) {
      source.noteStores(from, to, storesAll);
    }
  }

  /** Copies elements from some place on to a flat array. Records that are equal stay. */
  void read(int from, Object into, String place) {
    int count = Array.getLength(into);
    load();
    if (window != null && from >= first && from + count <= end) {
      System.arraycopy(window, from - first, into, 0, count);
    } else if (isOnDevice && count > 0) {
      update();
      download(from, from + count, into, place);
    }
  }

  /** Copies elements of the same type, which may overlap their target. */
  void copy(int to, Memory other, int from, int count) {
    boolean storesAll = count == length && other != this;
    if (!isOnDevice && !other.isOnDevice && (!storesAll || type instanceof ReferenceType)) {
      noteStores(to, to + count, storesAll);
      dirty(to, "");
      Object elements = dirty(to + count - 1, "");
      System.arraycopy(other.windowOn(from, ""), from, elements, to, count);
      return;
    }
    other.update();
    if (!storesAll) {
      update();
    }
    Span target = span().slice(to, to + count);
    noteDeviceStores(to, to + count, storesAll);
    if (nulls != null && other.nulls != null) {
      nulls.copy(to, other.nulls, from, count);
    }
    heap.backend.copy(other.span().slice(from, from + count), target, heap.queue);
  }

  /** Hands over the reference to the device's memory, if there is one. */
  @Nullable Span detach() {
    if (result != null) {
      result.close();
    }
    if (nulls != null) {
      nulls.clear();
    }
    Span own = span;
    span = null;
    isFreed = true;
    return own;
  }
}
