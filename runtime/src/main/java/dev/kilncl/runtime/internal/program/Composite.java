package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.element.Holder;
import dev.kilncl.runtime.internal.element.Structure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stands in host code for a record that holds arrays, or for an array of those. It has the
 * {@linkplain Structure columns} or the components, and finds the others when they are asked for.
 */
public final class Composite {
  final Class<?> type;

  /** The Java value that it stands for, if there is one. */
  @Nullable Object original;

  /** Each is an {@link ArrayView}, or the value of a column without axes. */
  @Nullable Object @Nullable [] columns;

  /** Of a record, or of an array the elements so far. */
  @Nullable Object @Nullable [] parts;

  /** Starts a record that the program makes. */
  public Composite(Class<?> type) {
    this.type = type;
    parts = new Object[Holder.of(type).types.size()];
  }

  private Composite(Class<?> type, @Nullable Object[] columns) {
    this.type = type;
    this.columns = columns;
  }

  /** Returns what stands for a value of any type, given its columns from some place on. */
  static @Nullable Object of(Class<?> type, @Nullable Object[] columns, int first) {
    Structure structure = Structure.of(type);
    return structure.isOneColumn()
        ? columns[first]
        : new Composite(
            type, Arrays.copyOfRange(columns, first, first + structure.columns().size()));
  }

  /** Returns a column of what stands for a value that holds arrays, or is a nested one. */
  public static @Nullable Object column(@Nullable Object value, int number) {
    return value instanceof Composite whole ? whole.columns()[number] : value;
  }

  /** Returns them, not to be changed. */
  public @Nullable Object[] columns() {
    if (columns == null) {
      List<@Nullable Object> all = new ArrayList<>();
      List<Class<?>> types = Holder.of(type).types;
      for (int i = 0; i < types.size(); i++) {
        for (int c = 0; c < Structure.of(types.get(i)).columns().size(); c++) {
          all.add(column(component(i), c));
        }
      }
      columns = all.toArray();
    }
    return columns;
  }

  public @Nullable Object component(int number) {
    if (parts == null) {
      List<Class<?>> types = Holder.of(type).types;
      parts = new Object[types.size()];
      for (int i = 0, first = 0; i < parts.length; i++) {
        parts[i] = of(types.get(i), columns(), first);
        first += Structure.of(types.get(i)).columns().size();
      }
    }
    return parts[number];
  }

  /** For a constructor. */
  public void setComponent(int number, @Nullable Object value) {
    Objects.requireNonNull(parts)[number] = value;
  }

  public int length() {
    return ((ArrayView) Objects.requireNonNull(columns()[0])).length;
  }

  /** Gives one object for one index, as Java does. */
  public Object element(int index, String place) {
    parts = parts == null ? new Object[length()] : parts;
    Object element = parts[ArrayView.check(index, parts.length)];
    if (element == null) {
      @Nullable Object[] own = columns().clone();
      for (int c = 1; c < own.length; c++) {
        own[c] = ((ArrayView) Objects.requireNonNull(own[c])).element(index, place);
      }
      element = Objects.requireNonNull(of(type.getComponentType(), own, 1));
      parts[index] = element;
    }
    return element;
  }
}
