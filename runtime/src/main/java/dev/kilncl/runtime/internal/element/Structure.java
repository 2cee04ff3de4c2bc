package dev.kilncl.runtime.internal.element;

import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes a value that holds arrays apart into <em>columns</em>, and puts it together again. A column
 * has what one path leads to, such as {@code .layers[].bias}, with an axis for each array on the
 * way.
 */
public final class Structure {
  private static final int MAX_AXES = 3;
  private static final int MAX_COLUMNS = 2000;

  private static final ClassValue<Structure> ALL =
      new ClassValue<>() {
        @Override
        protected Structure computeValue(Class<?> type) {
          return new Structure(type);
        }
      };

  /**
   * Without axes it is one value. An array of records that hold arrays has a column of booleans,
   * whose path ends in {@code []} and of which only the lengths count.
   */
  public record Column(int number, String path, ValueType type, int axes) {
    /** Returns whether its elements are components of records, which nothing can change. */
    public boolean isFixed() {
      return (path.length() - path.replace("[]", "").length()) / 2 == axes;
    }

    /** Returns the class of a part of it that has so many axes. */
    public Class<?> javaType(int partAxes) {
      return partAxes == 0 ? type.javaType() : javaType(partAxes - 1).arrayType();
    }
  }

  /**
   * A part of the type, with the columns from {@code first} up to {@code end}. It has a child for
   * each component, one for its elements, or none if it is a column itself.
   */
  private record Node(Class<?> type, String name, int first, int end, List<Node> children) {}

  public final Class<?> javaType;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Column> byPath = new HashMap<>();
  private final Node root;

  private Structure(Class<?> javaType) {
    this.javaType = javaType;
    root = node(javaType, "", "", 0, new HashSet<>());
  }

  /**
   * Returns the structure of a type.
   *
   * @throws IllegalArgumentException if no kernel can take it
   */
  public static Structure of(Class<?> type) {
    return ALL.get(type);
  }

  public List<Column> columns() {
    return Collections.unmodifiableList(columns);
  }

  /** Returns whether it holds no record that holds arrays. */
  public boolean isOneColumn() {
    return root.children.isEmpty();
  }

  public @Nullable Column column(String path) {
    return byPath.get(path);
  }

  /** Returns where a record or an array is null, after the value's own name, or else null. */
  public @Nullable String nullPath(Object value) {
    return nullPath(root, value);
  }

  /** Returns a column of a value without nulls. Its innermost arrays are the value's own. */
  public Object gather(Column column, Object value) {
    return gather(root, value, column, column.axes);
  }

  /** Returns the arrays of records that hold arrays, within a value without nulls. */
  public List<Object[]> tables(Object value) {
    List<Object[]> tables = new ArrayList<>();
    addTables(root, value, tables);
    return tables;
  }

  /** The reverse of {@link #gather}, given each column by its number. Records get copies. */
  public Object assemble(IntFunction<Object> column) {
    Object[] all = new Object[columns.size()];
    Arrays.setAll(all, column);
    return assemble(root, all);
  }

  private Node node(Class<?> type, String name, String path, int axes, Set<Class<?>> enclosing) {
    int first = columns.size();
    int depth = 0;
    Class<?> innermost = type;
    for (; innermost.isArray(); depth++) {
      innermost = innermost.getComponentType();
    }
    if (axes + depth > MAX_AXES || first > MAX_COLUMNS || enclosing.contains(type)) {
      throw unfit(
          path,
          axes + depth > MAX_AXES
              ? "is within over three arrays"
              : first > MAX_COLUMNS ? "is past " + MAX_COLUMNS + " parts" : "holds itself");
    }
    List<Node> children = new ArrayList<>();
    if (!innermost.isPrimitive() && !innermost.isEnum() && !innermost.isRecord()) {
      throw unfit(path, "is a " + type.getTypeName());
    } else if (!Holder.holdsArrays(innermost)) {
      add(path, RecordType.typeOf(innermost), axes + depth);
    } else if (type.isArray()) {
      add(path + "[]", ElementType.BOOLEAN, axes + 1);
      children.add(node(type.getComponentType(), "", path + "[]", axes + 1, enclosing));
    } else {
      enclosing.add(type);
      for (RecordComponent part : type.getRecordComponents()) {
        children.add(
            node(part.getType(), part.getName(), path + "." + part.getName(), axes, enclosing));
      }
      enclosing.remove(type);
    }
    return new Node(type, name, first, columns.size(), children);
  }

  private void add(String path, ValueType type, int axes) {
    Column column = new Column(columns.size(), path, type, axes);
    columns.add(column);
    byPath.put(path, column);
  }

  private IllegalArgumentException unfit(String path, String reason) {
    return new IllegalArgumentException(
        "A device cannot hold " + javaType.getTypeName() + ": value" + path + " " + reason);
  }

  private @Nullable String nullPath(Node node, @Nullable Object value) {
    if (value == null) {
      return "";
    } else if (node.children.isEmpty()) {
      return node.type.isArray() || !(columns.get(node.first).type instanceof ReferenceType type)
          ? null
          : type.nullPath(value);
    }
    boolean isArray = node.type.isArray();
    for (int i = 0; i < (isArray ? Array.getLength(value) : node.children.size()); i++) {
      Node child = node.children.get(isArray ? 0 : i);
      String path =
          nullPath(child, isArray ? Array.get(value, i) : Holder.of(node.type).get(i, value));
      if (path != null) {
        return (isArray ? "[" + i + "]" : "." + child.name) + path;
      }
    }
    return null;
  }

  private Object gather(Node node, Object value, Column column, int axes) {
    if (node.children.isEmpty()) {
      return value;
    } else if (!node.type.isArray()) {
      int i = 0;
      while (node.children.get(i).end <= column.number) {
        i++;
      }
      return gather(
          node.children.get(i),
          Objects.requireNonNull(Holder.of(node.type).get(i, value)),
          column,
          axes);
    }
    Object[] elements = (Object[]) value;
    Object part = Array.newInstance(column.javaType(axes - 1), elements.length);
    for (int i = 0; i < elements.length && column.number != node.first; i++) {
      Array.set(part, i, gather(node.children.get(0), elements[i], column, axes - 1));
    }
    return part;
  }

  private static void addTables(Node node, @Nullable Object value, List<Object[]> tables) {
    if (value instanceof Object[] elements && !node.children.isEmpty()) {
      tables.add(elements);
      for (Object element : elements) {
        addTables(node.children.get(0), element, tables);
      }
    } else if (value != null) {
      for (int i = 0; i < node.children.size(); i++) {
        addTables(node.children.get(i), Holder.of(node.type).get(i, value), tables);
      }
    }
  }

  /** Takes each column as far as it lies within this part. */
  private Object assemble(Node node, Object[] parts) {
    if (node.children.isEmpty()) {
      return parts[node.first];
    } else if (!node.type.isArray()) {
      Object[] components = node.children.stream().map(child -> assemble(child, parts)).toArray();
      return Holder.of(node.type).make(components);
    }
    Object[] elements =
        (Object[])
            Array.newInstance(node.type.getComponentType(), Array.getLength(parts[node.first]));
    Object[] inner = parts.clone();
    for (int i = 0; i < elements.length; i++) {
      for (int column = node.first + 1; column < node.end; column++) {
        inner[column] = Array.get(parts[column], i);
      }
      elements[i] = assemble(node.children.get(0), inner);
    }
    return elements;
  }
}
