package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/**
 * Reaches beneath JOCL's public methods, chiefly to the native ones behind four of them. For each
 * such command that does not block, the public method starts a thread that waits inside the driver,
 * and later releases the caller's event. Kiln keeps the memory alive by itself, so it needs
 * neither.
 */
final class JoclNatives {
  private static final Method READ = find("clEnqueueReadBufferNative");
  private static final Method WRITE = find("clEnqueueWriteBufferNative");
  private static final Method MAP = find("clEnqueueMapBufferNative");
  private static final Method UNMAP = find("clEnqueueUnmapMemObjectNative");

  private JoclNatives() {}

  static int read(
      cl_command_queue queue,
      cl_mem buffer,
      long offset,
      long bytes,
      Pointer to,
      @Nullable cl_event event) {
    return (Integer) invoke(READ, queue, buffer, false, offset, bytes, to, 0, null, event);
  }

  static int write(
      cl_command_queue queue,
      cl_mem buffer,
      long offset,
      long bytes,
      Pointer from,
      @Nullable cl_event event) {
    return (Integer) invoke(WRITE, queue, buffer, false, offset, bytes, from, 0, null, event);
  }

  /** The result means nothing unless the status is a success. */
  static ByteBuffer map(cl_command_queue queue, cl_mem buffer, long bytes, int[] status) {
    long flags = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
    return (ByteBuffer) invoke(MAP, queue, buffer, false, flags, 0L, bytes, 0, null, null, status);
  }

  static int unmap(cl_command_queue queue, cl_mem buffer, ByteBuffer mapping) {
    return (Integer) invoke(UNMAP, queue, buffer, mapping, 0, null, null);
  }

  /** Makes a second object for an address, since JOCL's are mutable. */
  static NativePointerObject copy(NativePointerObject object) {
    try {
      return at(object.getClass().getConstructor().newInstance(), object.getNativePointer());
    } catch (ReflectiveOperationException e) {
      throw new KilnException("Could not copy a " + object.getClass().getSimpleName(), e);
    }
  }

  /** Gives a new object its address. */
  static NativePointerObject at(NativePointerObject object, long address) {
    try {
      Field field = NativePointerObject.class.getDeclaredField("nativePointer");
      field.setAccessible(true);
      field.setLong(object, address);
      return object;
    } catch (ReflectiveOperationException e) {
      throw new KilnException("Could not make a " + object.getClass().getSimpleName(), e);
    }
  }

  private static Object invoke(Method method, @Nullable Object... arguments) {
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new KilnException(method.getName() + " failed", e);
    } catch (IllegalAccessException e) {
      throw new KilnException("JOCL refuses access to " + method.getName(), e);
    }
  }

  private static Method find(String name) {
    for (Method method : CL.class.getDeclaredMethods()) {
      if (method.getName().equals(name) && method.trySetAccessible()) {
        return method;
      }
    }
    throw new LinkageError("This JOCL has no usable " + name + ". Kiln needs JOCL 2.0.6.");
  }
}
