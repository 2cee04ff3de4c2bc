package dev.kilncl.runtime.internal.process;

import com.sun.jna.Function;
import com.sun.jna.JNIEnv;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function of JNI, which reaches what Java code cannot. It is called through JNA. */
public final class Jni {
  private static final Map<String, Boolean> OBJECTS = Map.of(Library.OPTION_ALLOW_OBJECTS, true);
  private static final Pointer TABLE = environment().getPointer(0);

  private final Function function;

  /** Takes a place in JNI's function table, which the specification fixes. */
  public Jni(int place) {
    function = Function.getFunction(TABLE.getPointer((long) place * Native.POINTER_SIZE));
  }

  /** Calls the function with this thread's environment, and then the given arguments. */
  public <T> T call(Class<T> result, @Nullable Object... arguments) {
    Object[] all = new Object[1 + arguments.length];
    all[0] = JNIEnv.CURRENT;
    System.arraycopy(arguments, 0, all, 1, arguments.length);
    return result.cast(function.invoke(result, all, OBJECTS));
  }

  /** JNA passes the thread's JNIEnv to any function, and memmove returns its first argument. */
  private static Pointer environment() {
    Function memmove = Symbols.find("memmove");
    if (memmove == null) {
      memmove = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME).getFunction("memmove");
    }
    Object[] arguments = {JNIEnv.CURRENT, JNIEnv.CURRENT, Pointer.NULL};
    return (Pointer) memmove.invoke(Pointer.class, arguments, OBJECTS);
  }
}
