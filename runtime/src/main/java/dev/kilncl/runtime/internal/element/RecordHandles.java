package dev.kilncl.runtime.internal.element;

import static java.lang.invoke.MethodHandles.constant;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.explicitCastArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The method handles that move one class of record to and from a {@link Cursor}. Each is composed
 * into one, which the JIT compiler turns into straight code.
 */
final class RecordHandles {
  private static final MethodHandle GET =
      virtual(Cursor.class, "get", methodType(long.class, int.class, int.class));
  private static final MethodHandle PUT =
      virtual(Cursor.class, "put", methodType(void.class, int.class, int.class, long.class));
  private static final MethodHandle HOLDS =
      virtual(
          Cursor.class,
          "holds",
          methodType(boolean.class, int.class, int.class, boolean.class, long.class));
  private static final MethodHandle CONSTANT =
      virtual(EnumType.class, "constant", methodType(Object.class, int.class));
  private static final MethodHandle ORDINAL =
      function(EnumType.class, "ordinal", int.class, Object.class);

  private static final MethodHandle NON_NULL =
      function(Objects.class, "nonNull", boolean.class, Object.class);

  /** A primitive or an enum at any depth, and the handle {@code (Object)long} for its bits. */
  record Leaf(ValueType type, int offset, MethodHandle bits) {}

  /** Read before any access is sought. */
  final int lenders = Access.lenderCount();

  final Access access;
  final List<Leaf> leaves = new ArrayList<>();

  /** {@code (Object)Object} for each component. */
  final MethodHandle[] getters;

  /** {@code (Object)Object}: makes a record from another's components. */
  final MethodHandle rebuild;

  /** {@code (Object)boolean}: whether a value holds no null at any depth. */
  final MethodHandle complete;

  /** {@code (Cursor, Object)void}. */
  final MethodHandle store;

  /** {@code (Cursor, Object)boolean}: whether the buffer has the record's values. */
  final MethodHandle holds;

  /** {@code (Cursor)Object}. */
  final MethodHandle load;

  /** Whether every leaf, at any depth, is read from a field. */
  final boolean readsFields;

  private final List<RecordType.Component> components;
  private final MethodHandle constructor;

  RecordHandles(Class<?> javaType, List<RecordType.Component> components) {
    this.components = components;
    access = Access.to(javaType);
    List<Class<?>> types = new ArrayList<>();
    MethodHandle[] exact = new MethodHandle[components.size()];
    getters = new MethodHandle[exact.length];
    boolean fields = access.isPrivate();
    for (int i = 0; i < exact.length; i++) {
      RecordType.Component component = components.get(i);
      Class<?> type = component.type().javaType();
      types.add(type);
      exact[i] = access.getter(component.name(), type).asType(methodType(type, Object.class));
      getters[i] = exact[i].asType(methodType(Object.class, Object.class));
      if (component.type() instanceof RecordType nested) {
        fields &= nested.handles().readsFields;
        for (Leaf leaf : nested.handles().leaves) {
          leaves.add(
              new Leaf(
                  leaf.type(),
                  component.offset() + leaf.offset(),
                  filterReturnValue(getters[i], leaf.bits())));
        }
      } else {
        leaves.add(new Leaf(component.type(), component.offset(), toBits(exact[i])));
      }
    }
    readsFields = fields;
    constructor = access.constructor(types).asType(methodType(Object.class, types));
    rebuild = construct(Object.class, exact);
    complete = complete();
    load = loadAt(0);
    store = store(leaves);
    holds = holds(leaves);
  }

  private MethodHandle complete() {
    MethodHandle no = dropArguments(constant(boolean.class, false), 0, Object.class);
    MethodHandle test = NON_NULL;
    for (int i = 0; i < getters.length; i++) {
      if (components.get(i).type() instanceof ReferenceType type) {
        MethodHandle part =
            type instanceof RecordType nested ? nested.handles().complete : NON_NULL;
        test = guardWithTest(test, filterReturnValue(getters[i], part), no);
      }
    }
    return test;
  }

  private MethodHandle loadAt(int base) {
    MethodHandle[] arguments = new MethodHandle[components.size()];
    for (int i = 0; i < arguments.length; i++) {
      ValueType type = components.get(i).type();
      int offset = base + components.get(i).offset();
      MethodHandle value =
          type instanceof RecordType nested
              ? nested.handles().loadAt(offset)
              : fromBits(type, insertArguments(GET, 1, offset, type.bytes()));
      arguments[i] = returning(type.javaType(), value);
    }
    return construct(Cursor.class, arguments);
  }

  /** Calls the constructor with arguments that are all computed from one source. */
  private MethodHandle construct(Class<?> source, MethodHandle[] arguments) {
    return permuteArguments(
        filterArguments(constructor, 0, arguments),
        methodType(Object.class, source),
        new int[arguments.length]);
  }

  /** Joins by halves, here and in {@link #holds}: the JIT compiler inlines only so deep. */
  private static MethodHandle store(List<Leaf> leaves) {
    int size = leaves.size();
    if (size == 0) {
      return MethodHandles.empty(methodType(void.class, Cursor.class, Object.class));
    }
    if (size == 1) {
      Leaf leaf = leaves.get(0);
      return filterArguments(
          insertArguments(PUT, 1, leaf.offset(), leaf.type().bytes()), 1, leaf.bits());
    }
    return foldArguments(store(leaves.subList(size / 2, size)), store(leaves.subList(0, size / 2)));
  }

  private static MethodHandle holds(List<Leaf> leaves) {
    int size = leaves.size();
    if (size == 0) {
      return always(true);
    }
    if (size == 1) {
      Leaf leaf = leaves.get(0);
      boolean floating = leaf.type() instanceof ElementType element && element.isFloating();
      return filterArguments(
          insertArguments(HOLDS, 1, leaf.offset(), leaf.type().bytes(), floating), 1, leaf.bits());
    }
    return guardWithTest(
        holds(leaves.subList(0, size / 2)), holds(leaves.subList(size / 2, size)), always(false));
  }

  private static MethodHandle always(boolean answer) {
    return dropArguments(constant(boolean.class, answer), 0, Cursor.class, Object.class);
  }

  private static MethodHandle toBits(MethodHandle value) {
    Class<?> type = value.type().returnType();
    MethodHandle integer = value;
    if (type == float.class) {
      integer = then(value, function(Float.class, "floatToRawIntBits", int.class, type));
    } else if (type == double.class) {
      integer = then(value, function(Double.class, "doubleToRawLongBits", long.class, type));
    } else if (type.isEnum()) {
      integer = then(value, ORDINAL);
    }
    return returning(long.class, integer);
  }

  private static MethodHandle fromBits(ValueType type, MethodHandle bits) {
    if (type == ElementType.FLOAT) {
      return then(bits, function(Float.class, "intBitsToFloat", float.class, int.class));
    }
    if (type == ElementType.DOUBLE) {
      return then(bits, function(Double.class, "longBitsToDouble", double.class, long.class));
    }
    return type instanceof EnumType ? then(bits, CONSTANT.bindTo(type)) : bits;
  }

  private static MethodHandle then(MethodHandle first, MethodHandle second) {
    return filterReturnValue(returning(second.type().parameterType(0), first), second);
  }

  private static MethodHandle returning(Class<?> type, MethodHandle handle) {
    return explicitCastArguments(handle, handle.type().changeReturnType(type));
  }

  private static MethodHandle virtual(Class<?> owner, String name, MethodType type) {
    try {
      return MethodHandles.lookup().findVirtual(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private static MethodHandle function(
      Class<?> owner, String name, Class<?> result, Class<?> parameter) {
    try {
      return MethodHandles.lookup().findStatic(owner, name, methodType(result, parameter));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
