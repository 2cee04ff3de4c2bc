package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.Failures;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.EnumType;
import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.Structure;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Counted;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A value on a device: an array for each column of its {@link Structure}. */
public final class Resident extends Counted {
  /**
   * A column that has axes.
   *
   * @param twin if a Java array occurred here and in a second place, says where
   * @param fixed the elements, if nothing can change them
   */
  public record Part(Span span, Nesting nesting, @Nullable String twin, @Nullable Object fixed) {
    public Part(Span span, Nesting nesting) {
      this(span, nesting, null, null);
    }
  }

  private static final String NAME = "value";

  public final Structure structure;
  public final Arena arena;

  /** By column: a {@link Part}, or the value of one without axes. */
  private final Object[] parts;

  /** The tables of {@link #starts}, by column and axis. */
  private final Map<List<Integer>, Part> tables = new ConcurrentHashMap<>();

  private Resident(Structure structure, Arena arena) {
    this.structure = structure;
    this.arena = arena;
    parts = new Object[structure.columns().size()];
  }

  /** Takes over one reference to the span's storage. */
  public static Resident view(Span span, int[] lengths) {
    Class<?> type = span.storage.type.javaType();
    for (int axis = 0; axis < lengths.length; axis++) {
      type = type.arrayType();
    }
    Resident view = new Resident(Structure.of(type), span.storage.arena);
    view.parts[0] = new Part(span, Nesting.rectangular(lengths));
    return view;
  }

  /** Checks all of a Java value, and then copies it. */
  public static Resident upload(Backend backend, Object value) {
    Structure structure = Structure.of(value.getClass());
    List<Structure.Column> columns = structure.columns();
    Structure.Column whole = structure.column("");
    if (whole != null && whole.axes() < (whole.type() instanceof EnumType ? 1 : 2)) {
      throw new IllegalArgumentException(
          "value is a "
              + value.getClass().getTypeName()
              + (whole.axes() == 0 ? ", which a launcher takes as it is" : ": use upload(array)"));
    }
    requireNoNull(NAME, structure.nullPath(value));
    Resident resident = new Resident(structure, backend.arena());
    @Nullable HostArray[] arrays = new HostArray[columns.size()];
    for (Structure.Column column : columns) {
      Object part = structure.gather(column, value);
      if (column.axes() == 0) {
        resident.parts[column.number()] = part;
      } else {
        HostArray array =
            new HostArray(NAME + column.path(), column.type(), column.axes(), part, "uploadValue");
        requireNoNull("", array.firstNull());
        arrays[column.number()] = array;
      }
    }
    try {
      resident.copyIn(backend, arrays);
    } catch (RuntimeException | Error e) {
      resident.release();
      throw e;
    }
    return resident;
  }

  private static void requireNoNull(String name, @Nullable String path) {
    if (path != null) {
      throw new NullPointerException(name + path + " is null");
    }
  }

  private void copyIn(Backend backend, @Nullable HostArray[] arrays) {
    @Nullable String[] twins = JavaArrayRules.twins(arrays);
    for (Structure.Column column : structure.columns()) {
      HostArray array = arrays[column.number()];
      if (array != null) {
        Object flat = array.array();
        if (array.isNested()) {
          flat = column.type().newArray(array.count());
          Nesting.flatten(array.array(), flat, 0);
        }
        parts[column.number()] =
            new Part(
                backend.allocate(column.type(), array.count(), flat),
                array.nesting(),
                twins[column.number()],
                column.isFixed() ? flat : null);
      }
    }
  }

  /** Returns a {@link Part}, or the value of a column without axes. */
  public Object part(int column) {
    return parts[column];
  }

  /** Returns a column's {@link Nesting#starts}, for a caller that holds a reference. */
  public Part starts(int column, int axis, Backend backend) {
    Part table = tables.get(List.of(column, axis));
    if (table != null) {
      return table;
    }
    int[] starts = ((Part) parts[column]).nesting.starts(axis);
    table =
        new Part(
            backend.allocate(ElementType.INT, starts.length, starts),
            Nesting.rectangular(starts.length));
    Part earlier = tables.putIfAbsent(List.of(column, axis), table);
    if (earlier != null) {
      table.span.storage.release();
    }
    return earlier == null ? table : earlier;
  }

  /** For a caller that holds a reference. */
  public Object download(Backend backend) {
    return structure.assemble(
        column -> {
          if (!(parts[column] instanceof Part part)) {
            return parts[column];
          }
          Object flat = part.span.storage.type.newArray(part.span.length);
          backend.download(part.span, part.span, flat, 0);
          return part.nesting.axes() == 1 ? flat : part.nesting.nest(flat, 0);
        });
  }

  @Override
  protected void free() {
    Failures failures = new Failures();
    for (Object each : parts) {
      if (each instanceof Part part) {
        failures.run(part.span.storage::release);
      }
    }
    tables.values().forEach(table -> failures.run(table.span.storage::release));
    failures.throwFirst();
  }
}
