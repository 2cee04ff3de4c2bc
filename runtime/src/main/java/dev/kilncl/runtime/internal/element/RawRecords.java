package dev.kilncl.runtime.internal.element;

import com.sun.jna.Pointer;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.process.Jni;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record with given fields without running its constructor. A record from a device has been
 * through its constructor there, and a second pass could change it, as normalising a vector does.
 * Only JNI can do this, at about a microsecond a field.
 */
final class RawRecords {
  // Places in JNI's function table.
  private static final int FROM_REFLECTED_FIELD = 8;
  private static final int ALLOC_OBJECT = 27;
  private static final int SET_OBJECT_FIELD = 104;

  /** In the order of their setters, which follow the one for objects. */
  private static final List<Class<?>> PRIMITIVES =
      List.of(
          boolean.class,
          byte.class,
          char.class,
          short.class,
          int.class,
          long.class,
          float.class,
          double.class);

  private final Class<?> type;
  private final Pointer[] fields;
  private final Jni[] setters;
  private final Jni allocate = new Jni(ALLOC_OBJECT);

  static RawRecords of(Class<?> type) {
    try {
      return new RawRecords(type);
    } catch (LinkageError e) {
      throw new KilnException(
          "Kiln needs JNA's native library to make a "
              + type.getName()
              + " without running its constructor, and that did not load. The doctor says why: java -jar kiln-runtime.jar",
          e);
    }
  }

  private RawRecords(Class<?> type) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    fields = new Pointer[components.length];
    setters = new Jni[components.length];
    for (int i = 0; i < components.length; i++) {
      fields[i] = new Jni(FROM_REFLECTED_FIELD).call(Pointer.class, field(components[i].getName()));
      setters[i] = new Jni(SET_OBJECT_FIELD + 1 + PRIMITIVES.indexOf(components[i].getType()));
    }
  }

  /** Returns one whose fields are all zero or null. */
  Object allocate() {
    return allocate.call(Object.class, type);
  }

  /** Takes a value of exactly each component's type, boxed. */
  Object make(Object[] values) {
    Object record = allocate();
    for (int i = 0; i < values.length; i++) {
      set(record, i, values[i]);
    }
    return record;
  }

  /** Takes no array, for which JNA would pass the address of its elements. */
  void set(Object record, int component, @Nullable Object value) {
    setters[component].call(Void.class, record, fields[component], forJna(value));
  }

  /** JNA would pass true as -1, and a char as a wchar_t. */
  private static @Nullable Object forJna(@Nullable Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    return value instanceof Character character ? Integer.valueOf(character) : value;
  }

  private Field field(String name) {
    try {
      return type.getDeclaredField(name);
    } catch (NoSuchFieldException e) {
      throw new KilnException(type.getName() + " has no field for its component " + name, e);
    }
  }
}
