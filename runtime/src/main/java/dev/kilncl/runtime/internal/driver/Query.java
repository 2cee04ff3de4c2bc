package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;

/**
 * Reads the properties of one driver object through its {@code clGet*Info} call. An object that a
 * property names is borrowed: the answer carries no reference.
 */
final class Query {
  private final NativePointerObject object;
  private final @Nullable cl_device_id device;

  private Query(NativePointerObject object, @Nullable cl_device_id device) {
    this.object = object;
    this.device = device;
  }

  static Query of(NativePointerObject object) {
    return new Query(object, null);
  }

  /** Asks about a program's build, or a kernel's groups, on a device. */
  static Query of(NativePointerObject object, cl_device_id device) {
    return new Query(object, device);
  }

  String text(int name) {
    // Trimming also removes the terminating NUL.
    return StandardCharsets.UTF_8.decode(bytes(name)).toString().trim();
  }

  /** Reads an unsigned integer or an address, of 4 or 8 bytes. */
  long number(int name) {
    ByteBuffer value = bytes(name);
    return value.remaining() == Long.BYTES
        ? value.getLong()
        : Integer.toUnsignedLong(value.getInt());
  }

  int count(int name) {
    return (int) Math.min(number(name), Integer.MAX_VALUE);
  }

  /** Makes a new JOCL object stand for the one that a property names. */
  <T extends NativePointerObject> T object(int name, T blank) {
    ask(name, Sizeof.POINTER, Pointer.to(blank), null);
    return blank;
  }

  ByteBuffer bytes(int name) {
    long[] size = new long[1];
    ask(name, 0, null, size);
    ByteBuffer value = ByteBuffer.allocateDirect(Math.toIntExact(size[0]));
    if (size[0] > 0) {
      ask(name, size[0], Pointer.to(value), null);
    }
    return value.order(ByteOrder.nativeOrder());
  }

  private void ask(int name, long bytes, @Nullable Pointer value, long @Nullable [] size) {
    String call = "Asking about a " + object.getClass().getSimpleName();
    try {
      Status.check(call, call(name, bytes, value, size));
    } catch (CLException e) {
      throw Status.failure(call, e);
    }
  }

  private int call(int name, long bytes, @Nullable Pointer value, long @Nullable [] size) {
    if (object instanceof cl_device_id it) {
      return CL.clGetDeviceInfo(it, name, bytes, value, size);
    } else if (object instanceof cl_platform_id it) {
      return CL.clGetPlatformInfo(it, name, bytes, value, size);
    } else if (object instanceof cl_kernel it) {
      return CL.clGetKernelWorkGroupInfo(it, device, name, bytes, value, size);
    } else if (object instanceof cl_program it) {
      return device == null
          ? CL.clGetProgramInfo(it, name, bytes, value, size)
          : CL.clGetProgramBuildInfo(it, device, name, bytes, value, size);
    } else if (object instanceof cl_context it) {
      return CL.clGetContextInfo(it, name, bytes, value, size);
    } else if (object instanceof cl_command_queue it) {
      return CL.clGetCommandQueueInfo(it, name, bytes, value, size);
    }
    return CL.clGetMemObjectInfo((cl_mem) object, name, bytes, value, size);
  }
}
