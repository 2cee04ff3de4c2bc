package dev.kilncl.runtime.internal.process;

import com.sun.jna.CallbackProxy;
import com.sun.jna.CallbackReference;
import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step at JVMTI's event of that name, which even {@code Runtime.halt} sends. It is a last
 * resort: by then a concurrent collector has stopped, so a step that fills the heap never ends.
 */
final class VmDeath implements CallbackProxy {
  // Places in the function tables of JNI, the JavaVM and JVMTI.
  private static final int GET_JAVA_VM = 219;
  private static final int GET_ENV = 6;
  private static final int SET_EVENT_NOTIFICATION_MODE = 1;
  private static final int SET_EVENT_CALLBACKS = 121;

  private static final int JVMTI_VERSION_1 = 0x30010000;
  private static final int EVENT = 51;

  private final Pointer environment;
  private final Runnable step;

  private VmDeath(Pointer environment, Runnable step) {
    this.environment = environment;
    this.step = step;
  }

  /** Returns null if this JVM has no JVMTI. The caller must keep the result reachable. */
  static @Nullable VmDeath watch(Runnable step) {
    PointerByReference found = new PointerByReference();
    if (new Jni(GET_JAVA_VM).call(Integer.class, found) != 0
        || !succeeds(GET_ENV, found.getValue(), found, JVMTI_VERSION_1)) {
      return null;
    }
    VmDeath death = new VmDeath(found.getValue(), step);
    // The first is for the JVM's start.
    Pointer[] callbacks = {null, CallbackReference.getFunctionPointer(death)};
    int bytes = callbacks.length * Native.POINTER_SIZE;
    return succeeds(SET_EVENT_CALLBACKS, death.environment, callbacks, bytes) && death.enable(true)
        ? death
        : null;
  }

  boolean enable(boolean isOn) {
    return succeeds(SET_EVENT_NOTIFICATION_MODE, environment, isOn ? 1 : 0, EVENT, null);
  }

  @Override
  public @Nullable Object callback(Object[] environments) {
    step.run();
    return null;
  }

  @Override
  public Class<?>[] getParameterTypes() {
    return new Class<?>[] {Pointer.class, Pointer.class};
  }

  @Override
  public Class<?> getReturnType() {
    return void.class;
  }

  /** Calls a function of the table that the first argument points to. */
  private static boolean succeeds(int place, Pointer owner, @Nullable Object... others) {
    @Nullable Object[] arguments = new Object[1 + others.length];
    arguments[0] = owner;
    System.arraycopy(others, 0, arguments, 1, others.length);
    Pointer function = owner.getPointer(0).getPointer((long) place * Native.POINTER_SIZE);
    return Function.getFunction(function).invokeInt(arguments) == 0;
  }
}
