package dev.kilncl.runtime.internal.element;

import com.sun.jna.Function;
import com.sun.jna.JNIEnv;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.kilncl.runtime.KilnException;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;

/**
 * Makes a record with given fields without running its constructor. A record from a device has been
 * through its constructor there, and a second pass could change it, as normalising a vector does.
 * Only JNI can do this, at about a microsecond a field.
 */
final class RawRecords {
  private static final Map<String, Boolean> OBJECTS = Map.of(Library.OPTION_ALLOW_OBJECTS, true);

  // Places in JNI's function table, which the specification fixes.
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

  /** JNA passes the thread's JNIEnv to any function, and memmove returns its first argument. */
  private static final Pointer TABLE =
      ((Pointer)
              NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                  .getFunction("memmove")
                  .invoke(
                      Pointer.class,
                      new Object[] {JNIEnv.CURRENT, JNIEnv.CURRENT, Pointer.NULL},
                      OBJECTS))
          .getPointer(0);

  private final Class<?> type;
  private final Pointer[] fields;
  private final Function[] setters;
  private final Function allocate = jni(ALLOC_OBJECT);

  RawRecords(Class<?> type) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    fields = new Pointer[components.length];
    setters = new Function[components.length];
    for (int i = 0; i < components.length; i++) {
      Object[] arguments = {JNIEnv.CURRENT, field(components[i].getName())};
      fields[i] = (Pointer) jni(FROM_REFLECTED_FIELD).invoke(Pointer.class, arguments, OBJECTS);
      setters[i] = jni(SET_OBJECT_FIELD + 1 + PRIMITIVES.indexOf(components[i].getType()));
    }
  }

  /** Takes a value of exactly each component's type, boxed. */
  Object make(Object[] values) {
    Object record = allocate.invoke(Object.class, new Object[] {JNIEnv.CURRENT, type}, OBJECTS);
    for (int i = 0; i < values.length; i++) {
      Object[] arguments = {JNIEnv.CURRENT, record, fields[i], forJna(values[i])};
      setters[i].invoke(Void.class, arguments, OBJECTS);
    }
    return record;
  }

  /** JNA would pass true as -1, and a char as a wchar_t. */
  private static Object forJna(Object value) {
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

  private static Function jni(int place) {
    return Function.getFunction(TABLE.getPointer((long) place * Native.POINTER_SIZE));
  }
}
