package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.Primitives;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.Rows;
import dev.kilncl.runtime.internal.element.ValueType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Java array that a program uses. It changes only when the program has ended well or lends it to
 * host code, and then only in the elements that the program has changed, since other threads may
 * write the rest.
 */
final class JavaSource {
  private static final int CHUNK = 1 << 13;

  final String name;
  final HostArray array;
  private final ValueType type;

  /** Whether other host code may have replaced a row. */
  boolean wasLent;

  // Within which the program has stored.
  private int first = Integer.MAX_VALUE;
  private int end;

  /** Whether it has stored to every element, or else what the array was before its first store. */
  private boolean isOverwritten;

  private @Nullable Object before;
  private @Nullable Object after;

  JavaSource(String name, ValueType type, HostArray array) {
    this.name = name;
    this.type = type;
    this.array = array;
  }

  /** Returns the elements, row after row, in the array itself if that is flat. */
  Object elements() {
    requireSameRows();
    return array.isNested() ? copy() : array.array();
  }

  /** Refuses an array whose rows host code has replaced since they were last looked at. */
  void requireSameRows() {
    if (array.isNested() && wasLent) {
      array.requireSameRows();
    }
    wasLent = false;
  }

  private Object copy() {
    Object flat = type.newArray(array.count());
    Nesting.flatten(array.array(), flat, 0);
    return flat;
  }

  void noteStores(int from, int to, boolean storesAll) {
    isOverwritten |= storesAll && type instanceof ElementType;
    if (before == null && !isOverwritten) {
      before = copy();
    }
    first = Math.min(first, from);
    end = Math.max(end, to);
  }

  void forgetStores() {
    first = Integer.MAX_VALUE;
    end = 0;
    isOverwritten = false;
    before = null;
    after = null;
  }

  /** Does all of the return that can be refused, and changes nothing yet. */
  void fetch(Memory memory, String place) {
    if (first < end && (!isOverwritten || array.isNested())) {
      after = type.newArray(end - first);
      if (type instanceof ReferenceType) {
        System.arraycopy(before, first, after, 0, end - first);
      }
      memory.read(first, after, place);
    }
  }

  void commit(Memory memory, String place) {
    Object now = after;
    if (now == null) {
      if (first < end) {
        memory.read(0, array.array(), place);
      }
    } else if (type instanceof ElementType element) {
      commit(element, now);
    } else {
      Object[] old = Arrays.copyOfRange((Object[]) Objects.requireNonNull(before), first, end);
      array.assign(first, old, (Object[]) now);
    }
  }

  private void commit(ElementType element, Object now) {
    Primitives rows = new Rows(element, array.nesting());
    ByteBuffer news = ByteBuffer.allocate(CHUNK * Long.BYTES).order(ByteOrder.nativeOrder());
    ByteBuffer olds = ByteBuffer.allocate(CHUNK * Long.BYTES).order(ByteOrder.nativeOrder());
    for (int done = 0, count; done < end - first; done += count) {
      count = Math.min(CHUNK, end - first - done);
      element.pack(now, done, count, news);
      if (isOverwritten) {
        rows.unpack(news, array.rows(), first + done, count);
      } else {
        element.pack(Objects.requireNonNull(before), first + done, count, olds);
        rows.unpackChanges(news, olds, array.rows(), first + done, count);
      }
    }
  }
}
