package dev.kilncl.runtime.internal.statics;

import dev.kilncl.runtime.internal.descriptor.HostInput;
import dev.kilncl.runtime.internal.descriptor.UserClasses;
import dev.kilncl.runtime.internal.element.Access;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one kernel needs to know of the host's objects, by their class. */
final class Columns {
  /** A field to copy, or without one a word that is 1. */
  record Cell(int word, @Nullable MethodHandle getter, Class<?> type) {}

  /** All of an object that the kernel can look at, and how many words that takes. */
  record Shape(List<Cell> cells, int words) {}

  private final List<HostInput.Column> columns;
  private final UserClasses classes;
  private final Map<Class<?>, Shape> shapes = new ConcurrentHashMap<>();

  Columns(List<HostInput.Column> columns, UserClasses classes) {
    this.columns = columns;
    this.classes = classes;
  }

  Shape shape(Class<?> type) {
    Shape known = shapes.get(type);
    if (known == null) {
      known = find(type);
      shapes.put(type, known);
    }
    return known;
  }

  private Shape find(Class<?> type) {
    List<Cell> cells = new ArrayList<>();
    // Each object has a place of its own.
    int words = 1;
    for (HostInput.Column column : columns) {
      HostInput.Member member = column.member();
      Class<?> owner = classes.load(member.className());
      if (!owner.isAssignableFrom(type)) {
        continue;
      }
      Class<?> held = boolean.class;
      if (column.content() == HostInput.Content.FIELD) {
        MethodHandle getter = getter(owner, member);
        held = getter.type().returnType();
        cells.add(new Cell(column.word(), getter.asType(MethodType.genericMethodType(1)), held));
      } else if (column.content() == HostInput.Content.EXACTLY
          ? classes.load(member.name()) == type
          : classes.load(member.name()).isAssignableFrom(type)) {
        cells.add(new Cell(column.word(), null, held));
      }
      words = Math.max(words, column.word() + Snapshot.words(held));
    }
    return new Shape(List.copyOf(cells), words);
  }

  /** The JDK's fields are closed, but those of boxes and enums have methods. */
  private MethodHandle getter(Class<?> owner, HostInput.Member member) {
    Class<?> unboxed = MethodType.methodType(owner).unwrap().returnType();
    if (owner == Enum.class) {
      return Access.to(owner).method("ordinal", MethodType.methodType(int.class), false);
    }
    return unboxed == owner
        ? classes.getter(member.className(), member.name())
        : Access.to(owner)
            .method(unboxed.getName() + "Value", MethodType.methodType(unboxed), false);
  }
}
