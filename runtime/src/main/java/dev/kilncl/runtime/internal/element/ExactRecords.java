package dev.kilncl.runtime.internal.element;

import dev.kilncl.runtime.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes a record with components of any type that have been through its constructor before. */
public final class ExactRecords {
  private ExactRecords() {}

  /** Runs the canonical constructor, and undoes what that has changed or refused. */
  @SuppressWarnings("ReferenceEquality") // A record's own equals may overlook a change.
  public static Object make(MethodHandle constructor, List<@Nullable Object> values)
      throws Throwable {
    Class<?> type = constructor.type().returnType();
    Object record;
    try {
      record = constructor.invokeWithArguments(values);
    } catch (RuntimeException | AssertionError refusal) {
      record = RawRecords.of(type).allocate();
    }
    Access access = Access.to(type);
    RecordComponent[] components = type.getRecordComponents();
    for (int i = 0; i < components.length; i++) {
      Class<?> declared = components[i].getType();
      Object own = access.getter(components[i].getName(), declared).invoke(record);
      Object wanted = values.get(i);
      boolean isPlain = wanted != null && isPlain(wanted);
      if (isPlain ? Objects.deepEquals(wanted, own) : wanted == own) {
        continue;
      }
      if (isPlain && !declared.isPrimitive()) {
        throw new KilnException(
            "An exception needs a "
                + type.getName()
                + ", whose constructor does not keep the "
                + components[i].getName()
                + " that it made on the device. Give the exception the components themselves.");
      }
      RawRecords.of(type).set(record, i, wanted);
    }
    return record;
  }

  /** JNA turns these into C's values, and so cannot store a reference to one. */
  private static boolean isPlain(Object value) {
    return value.getClass().isArray()
        || value instanceof String
        || value instanceof Number
        || value instanceof Character
        || value instanceof Boolean;
  }
}
