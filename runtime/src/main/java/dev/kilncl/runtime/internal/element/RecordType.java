package dev.kilncl.runtime.internal.element;

import dev.kilncl.runtime.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record of primitives, enums and such records, laid out as a C struct. One for each class. */
public final class RecordType implements ReferenceType {
  private static final ClassValue<RecordType> TYPES =
      new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
          requireValues(type, new HashSet<>());
          return new RecordType(type);
        }
      };

  record Component(String name, ValueType type, int offset) {}

  private final Class<?> javaType;
  private final List<Component> components;
  private final List<ElementType> leaves;
  private final int bytes;
  private final int alignment;
  private final boolean holdsReferences;
  private volatile @Nullable RecordHandles handles;
  private volatile @Nullable RawRecords raw;

  private RecordType(Class<?> javaType) {
    this.javaType = javaType;
    List<Component> placed = new ArrayList<>();
    List<ElementType> found = new ArrayList<>();
    int end = 0;
    int widest = 1;
    boolean references = false;
    for (RecordComponent component : javaType.getRecordComponents()) {
      ValueType type = typeOf(component.getType());
      int offset = roundUp(end, type.alignment());
      placed.add(new Component(component.getName(), type, offset));
      found.addAll(type.leaves());
      end = offset + type.bytes();
      widest = Math.max(widest, type.alignment());
      references |= type instanceof ReferenceType;
    }
    components = List.copyOf(placed);
    leaves = List.copyOf(found);
    alignment = widest;
    bytes = Math.max(1, roundUp(end, widest));
    holdsReferences = references;
  }

  /** Returns the type, or throws {@link IllegalArgumentException} if a device cannot hold it. */
  public static RecordType of(Class<?> javaType) {
    return TYPES.get(javaType);
  }

  /** Throws {@link KilnException} if the record's module keeps the runtime out. */
  public void requireAccess() {
    handles();
  }

  /** Refuses an array that holds a null at any depth, naming the place. */
  public void requireNoNulls(Object[] values, String name) {
    for (int i = 0; i < values.length; i++) {
      String path = nullPath(values[i]);
      if (path != null) {
        throw new NullPointerException(name + "[" + i + "]" + path + " is null");
      }
    }
  }

  /** Returns the record whose leaves are all zero, or throws if its constructor objects. */
  public Object zero() {
    return build(handles(), new Cursor(newBuffer()));
  }

  /** As {@link #zero}, but leaves out a constructor that objects, as a device does. */
  public Object uncheckedZero() {
    try {
      return zero();
    } catch (KilnException rejected) {
      return buildRaw(new Cursor(newBuffer()), 0);
    }
  }

  @Override
  public Class<?> javaType() {
    return javaType;
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  @Override
  public List<ElementType> leaves() {
    return leaves;
  }

  @Override
  public @Nullable String nullPath(@Nullable Object value) {
    if (value == null) {
      return "";
    }
    if (!holdsReferences || isComplete(value)) {
      return null;
    }
    for (int i = 0; i < components.size(); i++) {
      if (components.get(i).type() instanceof ReferenceType type) {
        String path = type.nullPath(call(handles().getters[i], value));
        if (path != null) {
          return "." + components.get(i).name() + path;
        }
      }
    }
    return null;
  }

  @Override
  public long[] leafBits(Object value) {
    ByteBuffer buffer = newBuffer();
    pack(new Object[] {value}, 0, 1, buffer);
    return leafBits(new Cursor(buffer));
  }

  @Override
  public void pack(Object array, int from, int count, ByteBuffer target) {
    RecordHandles code = handles();
    Object[] values = (Object[]) array;
    Cursor cursor = new Cursor(target);
    for (int i = 0; i < count; i++) {
      Object value = values[from + i];
      if (!code.readsFields) {
        requireFaithfulAccessors(value);
      }
      cursor.base = i * bytes;
      try {
        code.store.invokeExact(cursor, value);
      } catch (Throwable e) {
        throw unreadable(e);
      }
    }
  }

  /** An element that has the device's values already stays, and no constructor runs for it. */
  @Override
  public void unpack(ByteBuffer source, Object array, int from, int count) {
    RecordHandles code = handles();
    Object[] values = (Object[]) array;
    Cursor cursor = new Cursor(source);
    for (int i = 0; i < count; i++) {
      Object old = values[from + i];
      cursor.base = i * bytes;
      if (old != SKIP && !(javaType.isInstance(old) && holds(code, cursor, old))) {
        values[from + i] = build(code, cursor);
      }
    }
  }

  /** Threads that race here make equivalent handles. A launcher may since have widened access. */
  RecordHandles handles() {
    RecordHandles made = handles;
    if (made == null || (!made.readsFields && made.lenders != Access.lenderCount())) {
      made = new RecordHandles(javaType, components);
      handles = made;
    }
    return made;
  }

  /** Uses the constructor where it keeps the values, since that is much faster. */
  private Object build(RecordHandles code, Cursor cursor) {
    try {
      Object value = (Object) code.load.invokeExact(cursor);
      if (holds(code, cursor, value)) {
        return value;
      }
    } catch (VirtualMachineError e) {
      throw e;
    } catch (Throwable e) {
      if (Arrays.stream(leafBits(cursor)).allMatch(bits -> bits == 0)) {
        throw new KilnException(
            "The constructor of "
                + javaType.getName()
                + " rejects an element that is all zeros. Write each element before reading it.",
            e);
      }
    }
    return buildRaw(cursor, 0);
  }

  private Object buildRaw(Cursor cursor, int base) {
    Object[] values = new Object[components.size()];
    for (int i = 0; i < values.length; i++) {
      ValueType type = components.get(i).type();
      int offset = base + components.get(i).offset();
      values[i] =
          type instanceof RecordType nested
              ? nested.buildRaw(cursor, offset)
              : type instanceof EnumType constants
                  ? constants.constant((int) cursor.get(offset, type.bytes()))
                  : ((ElementType) type).box(cursor.get(offset, type.bytes()));
    }
    RawRecords maker = raw;
    if (maker == null) {
      maker = RawRecords.of(javaType);
      raw = maker;
    }
    return maker.make(values);
  }

  private boolean isComplete(Object value) {
    try {
      return (boolean) handles().complete.invokeExact(value);
    } catch (Throwable e) {
      throw unreadable(e);
    }
  }

  private boolean holds(RecordHandles code, Cursor cursor, Object value) {
    if (nullPath(value) != null) {
      return false;
    }
    try {
      return (boolean) code.holds.invokeExact(cursor, value);
    } catch (Throwable e) {
      throw unreadable(e);
    }
  }

  /** A record equals the copy that is made from its accessors, unless those hide its fields. */
  private void requireFaithfulAccessors(Object value) {
    RecordHandles code = handles();
    if (!code.access.isPrivate() && !value.equals(call(code.rebuild, value))) {
      throw new KilnException(
          "Kiln cannot read the fields of "
              + javaType.getName()
              + ", and its accessors do not give an equal record. "
              + code.access.cure());
    }
    for (int i = 0; i < components.size(); i++) {
      if (components.get(i).type() instanceof RecordType nested) {
        nested.requireFaithfulAccessors(call(code.getters[i], value));
      }
    }
  }

  private long[] leafBits(Cursor cursor) {
    List<RecordHandles.Leaf> places = handles().leaves;
    long[] bits = new long[places.size()];
    for (int i = 0; i < bits.length; i++) {
      long signed = cursor.get(places.get(i).offset(), leaves.get(i).bytes());
      bits[i] = leaves.get(i) == ElementType.CHAR ? (char) signed : signed;
    }
    return bits;
  }

  private ByteBuffer newBuffer() {
    return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
  }

  private Object call(MethodHandle function, Object value) {
    try {
      return (Object) function.invokeExact(value);
    } catch (Throwable e) {
      throw unreadable(e);
    }
  }

  private KilnException unreadable(Throwable cause) {
    if (cause instanceof VirtualMachineError error) {
      throw error;
    }
    return new KilnException("Could not read a " + javaType.getName() + ": " + cause, cause);
  }

  private static void requireValues(Class<?> type, Set<Class<?>> enclosing) {
    if (!type.isRecord()) {
      throw new IllegalArgumentException(type.getName() + " is not a record class");
    }
    if (!enclosing.add(type)) {
      throw new IllegalArgumentException(
          "A device cannot hold " + type.getName() + ", which contains itself");
    }
    for (RecordComponent component : type.getRecordComponents()) {
      Class<?> part = component.getType();
      if (part.isRecord()) {
        requireValues(part, enclosing);
      } else if (!part.isPrimitive() && !part.isEnum()) {
        throw new IllegalArgumentException(
            "A device array cannot hold "
                + type.getName()
                + ": its component "
                + component.getName()
                + " is a "
                + part.getTypeName()
                + (part.isArray()
                    ? ". Use uploadValue for records that hold arrays"
                    : ", and not a primitive, an enum or a record of those"));
      }
    }
    enclosing.remove(type);
  }

  static ValueType typeOf(Class<?> type) {
    for (ElementType primitive : ElementType.values()) {
      if (primitive.javaType() == type) {
        return primitive;
      }
    }
    return type.isEnum() ? new EnumType(type) : of(type);
  }

  static int roundUp(int offset, int powerOfTwo) {
    return (offset + powerOfTwo - 1) & -powerOfTwo;
  }
}
