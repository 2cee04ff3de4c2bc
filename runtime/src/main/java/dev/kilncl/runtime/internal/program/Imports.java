package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.backend.RangeLocks;
import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.Structure;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what stands in a program for the arrays and values that come from outside it. */
public final class Imports {
  private final Heap heap;
  private final String program;

  /** What stands for each Java array, row and value among the arguments. */
  private final IdentityHashMap<Object, Object> known = new IdentityHashMap<>();

  /** All that the arguments have of each storage, so that slices which overlap share a memory. */
  private final IdentityHashMap<Storage, Span> hulls = new IdentityHashMap<>();

  private final IdentityHashMap<Storage, Memory> memories = new IdentityHashMap<>();

  /** The arrays that the program may write. */
  private final Set<Memory> written = new LinkedHashSet<>();

  private final List<Sharing.Table> tables = new ArrayList<>();

  public Imports(Heap heap, String program) {
    this.heap = heap;
    this.program = program;
  }

  /** Announces a {@link Span} or a {@link Resident}. All come before the first is imported. */
  public void expect(@Nullable Object argument) {
    if (argument instanceof Span span) {
      Span other = hulls.getOrDefault(span.storage, span);
      int first = Math.min(span.offset, other.offset);
      hulls.put(span.storage, new Span(span.storage, first, Math.max(span.end, other.end) - first));
    } else if (argument instanceof Resident value) {
      for (int c = 0; c < value.structure.columns().size(); c++) {
        if (value.part(c) instanceof Resident.Part part) {
          expect(part.span());
        }
      }
    }
  }

  /** Takes one of those, to which the caller holds a reference, or a Java value. */
  public Object argument(Object value, Class<?> type, String name, boolean mayBeWritten) {
    if (value instanceof Span span) {
      return view(span, Nesting.rectangular(span.length), null);
    }
    Object found = known.get(value);
    if (found == null) {
      found =
          value instanceof Resident resident
              ? fromDevice(resident)
              : fromJava(value, type, name, true);
      known.put(value, found);
    }
    if (mayBeWritten) {
      noteWritten(found);
    }
    return found;
  }

  /** Takes what host code has given to the program, which only reads it. */
  public Object foreign(Object value, Class<?> type) {
    Object found = known.get(value);
    return found != null ? found : fromJava(value, type, "An array from host code", false);
  }

  /** Returns whether a Java array is an argument, or a row of one, that the program may write. */
  public boolean mayBeWritten(Object array) {
    return known.get(array) instanceof ArrayView view && written.contains(view.memory);
  }

  /** Refuses an array that host code uses in place, if the device has a copy that may differ. */
  public void requireApart(Object array, boolean isWritten) {
    if (known.get(array) instanceof ArrayView view
        && view.memory.source != null
        && (isWritten || mayBeWritten(array))) {
      throw new IllegalArgumentException(
          view.memory.source.name
              + " is also reached through a field or a method, and the program writes it. Pass a copy"
              + heap.where);
    }
  }

  Set<Memory> written() {
    return written;
  }

  List<Memory> onDevice() {
    return List.copyOf(memories.values());
  }

  List<Sharing.Table> tables() {
    return tables;
  }

  /** Returns the memory of each Java array among the arguments that host code can reach. */
  List<Memory> reachedBy(Routes routes) {
    Set<Memory> reached = new LinkedHashSet<>();
    known.forEach(
        (value, handle) -> {
          if (handle instanceof ArrayView view
              && view.memory.source != null
              && routes.leadTo(value)) {
            reached.add(view.memory);
          }
        });
    return List.copyOf(reached);
  }

  /** Adds the Java arrays that the program may write. */
  public void addTo(RangeLocks.Request request) {
    for (Memory memory : written) {
      HostArray array = Objects.requireNonNull(memory.source).array;
      array.addTo(request, 0, array.count(), true);
    }
  }

  private void noteWritten(@Nullable Object value) {
    if (value instanceof ArrayView view && view.memory.source != null) {
      written.add(view.memory);
    } else if (value instanceof Composite whole) {
      for (Object column : Objects.requireNonNull(whole.columns)) {
        noteWritten(column);
      }
    }
  }

  private Object fromDevice(Resident value) {
    Object[] columns = new Object[value.structure.columns().size()];
    for (int c = 0; c < columns.length; c++) {
      columns[c] = value.part(c);
      if (columns[c] instanceof Resident.Part part) {
        ArrayView view = view(part.span(), part.nesting(), part.fixed());
        view.memory.twin = part.twin();
        columns[c] = view;
      }
    }
    return Objects.requireNonNull(Composite.of(value.structure.javaType, columns, 0));
  }

  private ArrayView view(Span span, Nesting nesting, @Nullable Object elements) {
    Span hull = Objects.requireNonNull(hulls.get(span.storage));
    Memory memory = memories.get(span.storage);
    if (memory == null) {
      span.storage.retain();
      memory = heap.keep(new Memory(heap, hull, elements));
      memories.put(span.storage, memory);
    }
    return new ArrayView(memory, span.offset - hull.offset, nesting);
  }

  private Object fromJava(Object value, Class<?> type, String name, boolean isArgument) {
    Structure structure = Structure.of(type);
    String missing = structure.nullPath(value);
    if (missing != null) {
      throw new NullPointerException(name + missing + " is null" + heap.where);
    }
    Object[] columns = new Object[structure.columns().size()];
    for (Structure.Column column : structure.columns()) {
      Object part = structure.gather(column, value);
      Object found = column.axes() == 0 ? part : known.get(part);
      columns[column.number()] =
          found != null ? found : fromJava(part, column, name + column.path(), isArgument);
    }
    Object whole = Objects.requireNonNull(Composite.of(type, columns, 0));
    if (whole instanceof Composite composite) {
      composite.original = value;
      for (Object[] table : isArgument ? structure.tables(value) : List.<Object[]>of()) {
        tables.add(new Sharing.Table(name, table, table.clone()));
      }
    }
    return whole;
  }

  private ArrayView fromJava(
      Object array, Structure.Column column, String name, boolean isArgument) {
    HostArray host = new HostArray(name, column.type(), column.axes(), array, program);
    JavaSource source = new JavaSource(name, column.type(), host);
    Memory memory =
        isArgument
            ? heap.keep(new Memory(heap, column.type(), host.count(), null))
            : heap.temporary(column.type(), host.count(), null);
    memory.source = source;
    ArrayView view = new ArrayView(memory, 0, host.nesting());
    if (isArgument) {
      known.put(array, view);
      for (int r = 0; host.isNested() && r < host.rows().length; r++) {
        noteRow(host, r, memory);
      }
    }
    return view;
  }

  private void noteRow(HostArray host, int row, Memory memory) {
    Nesting nesting = host.nesting();
    int last = nesting.axes() - 1;
    ArrayView own =
        new ArrayView(
            memory, nesting.start(last, row), Nesting.rectangular(nesting.length(last, row)));
    if (own.length > 0 && known.putIfAbsent(host.rows()[row], own) instanceof ArrayView earlier) {
      JavaSource other = Objects.requireNonNull(earlier.memory.source);
      memory.twin =
          (other.array.isNested() ? "a row of " : "") + other.name + " and " + host.rowName(row);
      earlier.memory.twin = memory.twin;
    }
  }
}
