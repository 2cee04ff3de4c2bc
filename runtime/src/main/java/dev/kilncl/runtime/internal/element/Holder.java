package dev.kilncl.runtime.internal.element;

import static java.lang.invoke.MethodType.methodType;

import dev.kilncl.runtime.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and makes the records of one class that hold arrays. */
final class Holder {
  private final Class<?> type;
  private final List<MethodHandle> getters = new ArrayList<>();
  private final MethodHandle constructor;

  Holder(Class<?> type) {
    this.type = type;
    Access access = Access.to(type);
    // An accessor may return a copy, which would lose the kernel's stores.
    if (!access.isPrivate()) {
      throw new KilnException(
          "Kiln cannot read the fields of " + type.getName() + ". " + access.cure());
    }
    List<Class<?>> types = new ArrayList<>();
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

  @Nullable Object get(int component, Object record) {
    return call(getters.get(component), record, "Could not read a ");
  }

  /** Runs the constructor on copies, and undoes what that has changed. */
  Object make(Object[] components) {
    Object record =
        Objects.requireNonNull(
            call(
                constructor,
                copy(components),
                "The device's values are refused by the constructor of "));
    for (int i = 0; i < components.length; i++) {
      Object own = get(i, record);
      if (components[i].getClass().isArray()) {
        restore(components[i], own);
      } else if (!components[i].equals(own)) {
        RawRecords.of(type).set(record, i, components[i]);
      }
    }
    return record;
  }

  private static Object copy(Object value) {
    if (!value.getClass().isArray()) {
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

  private @Nullable Object call(MethodHandle function, Object argument, String failure) {
    try {
      return (Object) function.invokeExact(argument);
    } catch (VirtualMachineError e) {
      throw e;
    } catch (Throwable e) {
      throw new KilnException(failure + type.getName() + ": " + e, e);
    }
  }
}
