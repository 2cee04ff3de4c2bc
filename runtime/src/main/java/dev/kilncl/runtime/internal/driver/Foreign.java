package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Sizeof;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** Checks the objects that other OpenCL code hands over, and shows it Kiln's own. */
public final class Foreign {
  /** The bytes that a buffer covers of the buffer at {@code root}: itself, or its parent. */
  public record Extent(long root, long offset, long bytes) {
    public boolean overlaps(Extent other) {
      return root == other.root
          && offset < other.offset + other.bytes
          && other.offset < offset + bytes;
    }
  }

  private static final long RESTRICTED =
      CL.CL_MEM_READ_ONLY
          | CL.CL_MEM_WRITE_ONLY
          | CL.CL_MEM_HOST_READ_ONLY
          | CL.CL_MEM_HOST_WRITE_ONLY
          | CL.CL_MEM_HOST_NO_ACCESS;

  private Foreign() {}

  /** Wraps an argument, unless it stands for no object. */
  public static Handle borrow(NativePointerObject object, String name) {
    if (Objects.requireNonNull(object, name).getNativePointer() == 0) {
      throw new IllegalArgumentException(name + " holds a null pointer");
    }
    return new Handle(JoclNatives.copy(object), true);
  }

  /** Returns a JOCL object for a handle, which its receiver is free to overwrite. */
  public static NativePointerObject peer(Handle handle) {
    return JoclNatives.copy(handle.peer);
  }

  public static cl_context contextOf(Handle queue) {
    return Query.of(queue.peer).object(CL.CL_QUEUE_CONTEXT, new cl_context());
  }

  public static cl_device_id deviceOf(Handle queue) {
    return Query.of(queue.peer).object(CL.CL_QUEUE_DEVICE, new cl_device_id());
  }

  /** Returns whether a device is a part of another, and so has a reference count. */
  public static boolean isPart(Handle device) {
    return Query.of(device.peer).number(CL.CL_DEVICE_PARENT_DEVICE) != 0;
  }

  public static Handle parentOf(Handle part) {
    return new Handle(
        Query.of(part.peer).object(CL.CL_DEVICE_PARENT_DEVICE, new cl_device_id()), true);
  }

  public static boolean drives(Driver driver, Handle device) {
    return driver instanceof JoclDriver real
        && real.device().getNativePointer() == device.peer.getNativePointer();
  }

  /** Makes a driver for a device that discovery did not list. */
  public static Driver driverFor(Handle device) {
    Query query = Query.of(device.peer);
    String problem = DeviceQuery.unusable(query);
    if (problem != null) {
      throw new IllegalArgumentException(problem);
    }
    cl_platform_id platform = query.object(CL.CL_DEVICE_PLATFORM, new cl_platform_id());
    DeviceInfo info = DeviceQuery.describe(Query.of(platform).text(CL.CL_PLATFORM_NAME), query);
    return new JoclDriver(platform, (cl_device_id) device.peer, info, info.name());
  }

  public static void requireDeviceIn(Handle context, Handle device) {
    ByteBuffer devices = Query.of(context.peer).bytes(CL.CL_CONTEXT_DEVICES);
    // PoCL lists the whole in place of its parts.
    long parent = Query.of(device.peer).number(CL.CL_DEVICE_PARENT_DEVICE);
    while (devices.hasRemaining()) {
      long each = Sizeof.POINTER == Long.BYTES ? devices.getLong() : devices.getInt();
      if (each == device.peer.getNativePointer() || each == parent) {
        return;
      }
    }
    throw new IllegalArgumentException("device is not one of the context's devices");
  }

  public static void requireInOrder(Handle queue) {
    long properties = Query.of(queue.peer).number(CL.CL_QUEUE_PROPERTIES);
    if ((properties & CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
      throw new IllegalArgumentException("queue runs its commands out of order");
    }
  }

  /** Refuses a queue that cannot stand beside another. */
  public static void requireSibling(Handle queue, Handle other) {
    if (contextOf(queue).getNativePointer() != contextOf(other).getNativePointer()) {
      throw new IllegalArgumentException("queue belongs to another context");
    }
    if (deviceOf(queue).getNativePointer() != deviceOf(other).getNativePointer()) {
      throw new IllegalArgumentException("queue belongs to another device");
    }
    requireInOrder(queue);
  }

  /** Refuses a buffer that cannot hold an array of so many bytes in a context. */
  public static Extent extent(Handle buffer, Handle context, long bytes) {
    Query query = Query.of(buffer.peer);
    if (query.number(CL.CL_MEM_CONTEXT) != context.peer.getNativePointer()) {
      throw new IllegalArgumentException("buffer belongs to another context");
    }
    if (query.number(CL.CL_MEM_TYPE) != CL.CL_MEM_OBJECT_BUFFER) {
      throw new IllegalArgumentException("buffer is an image or a pipe");
    }
    if ((query.number(CL.CL_MEM_FLAGS) & RESTRICTED) != 0) {
      throw new IllegalArgumentException(
          "buffer must allow both the device and the host to read and write");
    }
    long size = query.number(CL.CL_MEM_SIZE);
    if (size < bytes) {
      throw new IllegalArgumentException(
          "buffer has " + size + " bytes, but the array needs " + bytes);
    }
    long parent = query.number(CL.CL_MEM_ASSOCIATED_MEMOBJECT);
    return parent == 0
        ? new Extent(buffer.peer.getNativePointer(), 0, bytes)
        : new Extent(parent, query.number(CL.CL_MEM_OFFSET), bytes);
  }
}
