package dev.kilncl.processor.heap;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** The fields of an {@link ObjectType}, with the types of all that is stored in them. */
public final class ObjectLayout {
  // An array's two fields.
  public static final int LENGTH = 0;
  public static final int ELEMENTS = 1;

  final Position position;
  final List<String> names = new ArrayList<>();
  final List<Type> types = new ArrayList<>();
  boolean isArray;
  private int length = -1;

  public ObjectLayout(Position position) {
    this.position = position;
  }

  /** The length is negative if it differs from array to array. */
  public static ObjectLayout ofArray(int length, Type element, Position position) {
    ObjectLayout layout = new ObjectLayout(position);
    layout.isArray = true;
    layout.length = length;
    layout.add("length", Primitive.INT);
    layout.add("elements", element);
    return layout;
  }

  public void add(String name, Type type) {
    names.add(name);
    types.add(type);
  }

  public Type type(int field) {
    return types.get(field);
  }

  public void setType(int field, Type type) {
    types.set(field, type);
  }

  public int length() {
    return length;
  }

  boolean hasFixedSize() {
    return !isArray || length >= 0;
  }
}
