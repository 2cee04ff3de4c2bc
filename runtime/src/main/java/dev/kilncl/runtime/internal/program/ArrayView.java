package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.Nesting;
import org.jspecify.annotations.Nullable;

/** Stands in host code for an array of primitives, enums or plain records, or a nested one. */
public final class ArrayView {
  public final Memory memory;
  public final int offset;
  public final Nesting nesting;
  public final int length;

  /** How many innermost elements it has. */
  public final int count;

  /** Its tables of {@link Nesting#starts} so far, by axis. */
  @Nullable ArrayView @Nullable [] starts;

  ArrayView(Memory memory, int offset, Nesting nesting) {
    this.memory = memory;
    this.offset = offset;
    this.nesting = nesting;
    length = nesting.length(0, 0);
    count = nesting.count(nesting.axes());
  }

  ArrayView(Memory memory) {
    this(memory, 0, Nesting.rectangular(memory.length));
  }

  public boolean isWhole() {
    return count == memory.length;
  }

  public long bits(int index, String place) {
    return memory.bits(offset + check(index, length), place);
  }

  public void setBits(int index, long bits, String place) {
    memory.setBits(offset + check(index, length), bits, place);
  }

  /** Returns a row, a record, an enum or a boxed primitive. */
  public @Nullable Object element(int index, String place) {
    if (nesting.axes() > 1) {
      check(index, length);
      return new ArrayView(memory, offset + nesting.firstOf(index), nesting.part(index));
    }
    return memory.type instanceof ElementType type
        ? type.box(bits(index, place))
        : memory.element(offset + check(index, length), place);
  }

  public void setElement(int index, @Nullable Object value, String place) {
    memory.setElement(offset + check(index, length), value, place);
  }

  /** Copies as {@link System#arraycopy} does. Both arrays are flat. */
  public void copy(int from, ArrayView target, int to, int elements) {
    if (memory.type.javaType() != target.memory.type.javaType()) {
      throw new ArrayStoreException(
          "arraycopy: type mismatch: can not copy " + kind() + "[] into " + target.kind() + "[]");
    }
    checkCopy("source", from, elements);
    target.checkCopy("destination", to, elements);
    if (elements > 0) {
      target.memory.copy(target.offset + to, memory, offset + from, elements);
    }
  }

  private void checkCopy(String side, int from, int elements) {
    String array = " out of bounds for " + kind() + "[" + length + "]";
    if (from < 0) {
      throw new ArrayIndexOutOfBoundsException("arraycopy: " + side + " index " + from + array);
    } else if (elements < 0) {
      throw new ArrayIndexOutOfBoundsException("arraycopy: length " + elements + " is negative");
    } else if (elements > length - from) {
      throw new ArrayIndexOutOfBoundsException(
          "arraycopy: last " + side + " index " + ((long) from + elements) + array);
    }
  }

  private String kind() {
    return memory.type instanceof ElementType ? memory.type.javaName() : "object array";
  }

  /** Returns whether Java would have one object for both. */
  public boolean isSame(ArrayView other) {
    return memory == other.memory && offset == other.offset && nesting.equals(other.nesting);
  }

  static int check(int index, int length) {
    if (index < 0 || index >= length) {
      throw new ArrayIndexOutOfBoundsException(
          "Index " + index + " out of bounds for length " + length);
    }
    return index;
  }
}
