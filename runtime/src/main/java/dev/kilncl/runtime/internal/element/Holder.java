package dev.kilncl.runtime.internal.element;

import static java.lang.invoke.MethodType.methodType;

import dev.kilncl.runtime.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and makes the records of one class that hold arrays. */
public final class Holder {
  private static final ClassValue<Holder> ALL =
      new ClassValue<>() {
        @Override
        protected Holder computeValue(Class<?> type) {
          return new Holder(type);
        }
      };

  private static final ClassValue<Boolean> HOLDS_ARRAYS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return holdsArrays(type, new HashSet<>());
        }
      };

  private final Class<?> type;
  private final List<MethodHandle> getters = new ArrayList<>();
  private final MethodHandle constructor;

  /** Of its components, not to be changed. */
  public final List<Class<?>> types = new ArrayList<>();

  private volatile @Nullable RawRecords raw;

  private Holder(Class<?> type) {
    this.type = type;
    Access access = Access.to(type);
    // An accessor may return a copy, which would lose the kernel's stores.
    if (!access.isPrivate()) {
      throw new KilnException(
          "Kiln cannot read the fields of " + type.getName() + ". " + access.cure());
    }
    for (RecordComponent component : type.getRecordComponents()) {
      types.add(component.getType());
      getters.add(
          access
              .getter(component.getName(), component.getType())
              .asType(methodType(Object.class, Object.class)));
    }
    constructor =
        access
            .constructor(types)
            .asSpreader(Object[].class, types.size())
            .asType(methodType(Object.class, Object.class));
  }

  public static Holder of(Class<?> type) {
    return ALL.get(type);
  }

  static boolean holdsArrays(Class<?> type) {
    return HOLDS_ARRAYS.get(type);
  }

  private static boolean holdsArrays(Class<?> type, Set<Class<?>> seen) {
    return type.isArray()
        || (type.isRecord()
            && seen.add(type)
            && Arrays.stream(type.getRecordComponents())
                .anyMatch(part -> holdsArrays(part.getType(), seen)));
  }

  @Nullable Object get(int component, Object record) {
    return call(getters.get(component), record, "Could not read a ");
  }

  /** Runs the constructor on copies, and undoes what that has changed. */
  @SuppressWarnings("ReferenceEquality") // A record's own equals may overlook a change.
  public Object make(@Nullable Object[] components) {
    Object record =
        Objects.requireNonNull(
            call(
                constructor,
                copy(components),
                "The device's values are refused by the constructor of "));
    for (int i = 0; i < components.length; i++) {
      Object own = get(i, record);
      Object wanted = components[i];
      if (wanted != null && wanted.getClass().isArray()) {
        restore(wanted, own);
      } else if (wanted != null
          && (types.get(i).isPrimitive() ? !wanted.equals(own) : wanted != own)) {
        RawRecords setter = raw;
        setter = setter == null ? RawRecords.of(type) : setter;
        raw = setter;
        setter.set(record, i, wanted);
      }
    }
    return record;
  }

  private static @Nullable Object copy(@Nullable Object value) {
    if (value instanceof Record && holdsArrays(value.getClass())) {
      Holder holder = of(value.getClass());
      Object[] components = new Object[holder.types.size()];
      Arrays.setAll(components, i -> copy(holder.get(i, value)));
      return holder.make(components);
    } else if (value == null || !value.getClass().isArray()) {
      return value;
    }
    Object copy = Array.newInstance(value.getClass().getComponentType(), Array.getLength(value));
    if (value instanceof Object[] elements) {
      Arrays.setAll((Object[]) copy, i -> copy(elements[i]));
    } else {
      System.arraycopy(value, 0, copy, 0, Array.getLength(value));
    }
    return copy;
  }

  private void restore(Object wanted, @Nullable Object own) {
    int length = Array.getLength(wanted);
    if (own == null || Array.getLength(own) != length) {
      throw new KilnException(
          "The constructor of "
              + type.getName()
              + " changes the length of an array that it is given.");
    } else if (!wanted.getClass().getComponentType().isArray()) {
      System.arraycopy(wanted, 0, own, 0, length);
      return;
    }
    for (int i = 0; i < length; i++) {
      restore(Array.get(wanted, i), Array.get(own, i));
    }
  }

  private @Nullable Object call(MethodHandle function, @Nullable Object argument, String failure) {
    try {
      return (Object) function.invokeExact(argument);
    } catch (VirtualMachineError e) {
      throw e;
    } catch (Throwable e) {
      throw new KilnException(failure + type.getName() + ": " + e, e);
    }
  }
}
