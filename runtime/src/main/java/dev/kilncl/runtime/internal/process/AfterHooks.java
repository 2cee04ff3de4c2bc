package dev.kilncl.runtime.internal.process;

import com.sun.jna.Pointer;
import java.lang.reflect.Method;

/**
 * Runs a step once all of the application's shutdown hooks have ended. They run side by side, and
 * Java has no public way to come after them. The JDK's own later steps, such as that of {@code
 * File.deleteOnExit}, take slots in {@code java.lang.Shutdown}, and so does this one.
 */
final class AfterHooks {
  // Places in JNI's function table.
  private static final int FROM_REFLECTED_METHOD = 7;
  private static final int NEW_GLOBAL_REF = 21;
  private static final int CALL_STATIC_VOID_METHOD_A = 143;

  // The JDK uses the slots before these.
  private static final int FIRST_SLOT = 3;
  private static final int LAST_SLOT = 9;

  private AfterHooks() {}

  /**
   * Returns false if this JDK has no slot to spare.
   *
   * @throws IllegalStateException if it is too late
   */
  static boolean add(Runnable step) {
    try {
      Method add =
          Class.forName("java.lang.Shutdown")
              .getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
      Pointer reference = new Jni(NEW_GLOBAL_REF).call(Pointer.class, step);
      for (int slot = LAST_SLOT; slot >= FIRST_SLOT; slot--) {
        if (take(add, slot, reference)) {
          return true;
        }
      }
      return false;
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  private static boolean take(Method add, int slot, Pointer step) {
    Pointer method = new Jni(FROM_REFLECTED_METHOD).call(Pointer.class, add);
    long[] arguments = {slot, 1, Pointer.nativeValue(step)};
    try {
      new Jni(CALL_STATIC_VOID_METHOD_A)
          .call(Void.class, add.getDeclaringClass(), method, arguments);
      return true;
    } catch (InternalError takenByAnotherCopyOfKiln) {
      return false;
    }
  }
}
