package dev.kilncl.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.Structure;
import dev.kilncl.runtime.internal.program.ArrayView;
import dev.kilncl.runtime.internal.program.Composite;
import dev.kilncl.runtime.internal.program.Heap;
import dev.kilncl.runtime.internal.program.Imports;
import dev.kilncl.runtime.internal.program.Sharing;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * One call of a program, as its host code sees it. That has a handle in place of each array that a
 * loop may use, and of each record that holds one. An array of those that it makes is an {@code
 * Object[]}. A <em>place</em> says for the profile where the program waits, and why.
 */
@SuppressWarnings("exports") // Users need no JSpecify to compile against this.
public final class ProgramCall {
  private final Heap heap;
  private final Imports imports;
  private final Loops loops;
  private final Sharing sharing;

  ProgramCall(Heap heap, Imports imports, Loops loops, Sharing sharing) {
    this.sharing = sharing;
    this.heap = heap;
    this.imports = imports;
    this.loops = loops;
  }

  /** Links an instruction that names a class or a member, as the class that it comes from would. */
  public static CallSite link(
      MethodHandles.Lookup lookup, String name, MethodType type, Object... instruction)
      throws Throwable {
    return new HostLinker(lookup, instruction).link(type);
  }

  /** Returns how many numbers a range has, or throws if that is more than its indices can count. */
  public static long extent(long from, long to, boolean isClosed, long most) {
    if (to < from) {
      return 0;
    } else if (to - from < 0 || to - from > (isClosed ? most - 1 : most)) {
      throw new IllegalArgumentException(
          "The range from " + from + " to " + to + " has more than " + most + " numbers");
    }
    return to - from + (isClosed ? 1 : 0);
  }

  /** Throws as {@code Arrays} does for a range of an array, or for a stream of one. */
  public static void checkRange(int length, int from, int to, boolean isStream) {
    if (from > to) {
      throw isStream
          ? new ArrayIndexOutOfBoundsException("origin(" + from + ") > fence(" + to + ")")
          : new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    } else if (from < 0 || to > length) {
      throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
  }

  /** Throws as an empty {@code Optional} does. */
  public static void checkPresent(boolean isPresent) {
    if (!isPresent) {
      throw new NoSuchElementException("No value present");
    }
  }

  /** Compares two handles as Java would their objects. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean areSame(@Nullable Object a, @Nullable Object b) {
    return a == b
        || (a instanceof ArrayView first && b instanceof ArrayView second && first.isSame(second));
  }

  /** Launches a loop, or holds it back. The arguments start with its extents. */
  public void loop(int site, Object arguments, String place) {
    sharing.resume();
    loops.add(site, (Object[]) arguments, place);
  }

  /** Returns whether an array that a loop tests is not null. */
  public boolean isPresent(@Nullable Object array) {
    return array != null;
  }

  /** Returns that array, or for null an empty one of some class, which the loop then ignores. */
  public Object orEmpty(@Nullable Object array, Object type) {
    return array != null ? array : heap().empty((Class<?>) type);
  }

  /** Comes before host code with an effect, which must not follow a fault. */
  public void settle(String place) {
    sharing.resume();
    loops.finish(place);
    heap.refresh();
    sharing.pause();
  }

  /**
   * Comes before host code that may reach an argument's array by a route of its own.
   *
   * @param statics the fields that all such code reads, as {@code class.field;} each
   */
  public void expose(String statics, String place) {
    if (sharing.isReached(statics)) {
      sharing.resume();
      loops.finish(place);
      sharing.lend(place);
      sharing.pause();
    }
  }

  /** Comes before a handler, which must not catch the fault of a loop that it does not guard. */
  public void caught(Object thrown, String place) {
    if (!(thrown instanceof KilnInterruptedException)) {
      sharing.resume();
      loops.finish(place);
    }
  }

  /** Frees the arrays that the program has made, but for those that these values lead to. */
  public void collect(Object roots) {
    heap().collect((Object[]) roots);
  }

  /** Makes an array of some class, given an {@code int[]} with a length for each axis. */
  public Object newArray(Object type, Object lengths) {
    return heap().allocate(Structure.of((Class<?>) type).columns().get(0).type(), (int[]) lengths);
  }

  /** Makes a flat array of the same class as another, with any elements. */
  public Object newLike(Object array, int length) {
    return heap().reserveLike((ArrayView) array, length);
  }

  /** Makes a record, whose constructor then sets its components. */
  public Object newRecord(Object type) {
    return new Composite((Class<?>) type);
  }

  /** Makes the array of one {@code long} in which a scalar stays on the device. */
  public Object newCell(long bits) {
    return heap().wrap(ElementType.LONG, new long[] {bits});
  }

  /** Returns the handle for an array or a record of some class that other host code has given. */
  public @Nullable Object adopt(@Nullable Object value, Object type) {
    sharing.resume();
    return value == null ? null : imports.foreign(value, (Class<?>) type);
  }

  /** Comes before host code reads or writes a Java array that it has from other host code. */
  public void requireApart(@Nullable Object array, int isWritten) {
    if (array != null) {
      imports.requireApart(array, isWritten != 0);
    }
  }

  /** Returns an array's length. */
  public int length(Object array) {
    if (array instanceof ArrayView view) {
      return view.length;
    }
    return array instanceof Composite records ? records.length() : ((Object[]) array).length;
  }

  /** Returns the bits of a primitive element. */
  public long bits(Object array, int index, String place) {
    return current(array).bits(index, place);
  }

  /** Sets those. */
  public void setBits(Object array, int index, long bits, String place) {
    current(array).setBits(index, bits, place);
  }

  /** Returns any other element. */
  public @Nullable Object element(Object array, int index, String place) {
    sharing.resume();
    if (array instanceof ArrayView view) {
      return (view.nesting.axes() > 1 ? view : current(view)).element(index, place);
    }
    return array instanceof Composite records
        ? records.element(index, place)
        : ((Object[]) array)[index];
  }

  /** Sets one. */
  public void setElement(Object array, int index, @Nullable Object value, String place) {
    if (array instanceof ArrayView view) {
      current(view).setElement(index, value, place);
    } else {
      ((Object[]) array)[index] = value;
    }
  }

  /** Returns a record's component, boxed if it is a primitive. */
  public @Nullable Object component(Object record, int number) {
    return ((Composite) record).component(number);
  }

  /** Sets one. */
  public void setComponent(Object record, int number, @Nullable Object value) {
    ((Composite) record).setComponent(number, value);
  }

  /** Does what {@link System#arraycopy} does. */
  public void arraycopy(Object source, int from, Object target, int to, int count) {
    current(source).copy(from, current(target), to, count);
  }

  /** Does what {@link Arrays#copyOf(int[], int)} does. */
  public Object copyOf(Object array, int length) {
    return copy(current(array), 0, length);
  }

  /** Does what {@link Arrays#copyOfRange(int[], int, int)} does. */
  public Object copyOfRange(Object array, int from, int to) {
    if (to - from < 0) {
      throw new IllegalArgumentException(from + " > " + to);
    }
    return copy(current(array), from, to - from);
  }

  private ArrayView copy(ArrayView source, int from, int length) {
    ArrayView copy = heap.allocateLike(source, length);
    source.copy(from, copy, 0, Math.min(source.length - from, length));
    return copy;
  }

  private Heap heap() {
    sharing.resume();
    return heap;
  }

  private ArrayView current(Object array) {
    ArrayView view = (ArrayView) requireNonNull(array, "The array is null");
    sharing.resume();
    loops.flushFor(view.memory);
    return view;
  }
}
