package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;

/** Reads the properties of one driver object through its {@code clGet*Info} call. */
abstract class Query {
  private final String call;

  private Query(String call) {
    this.call = call;
  }

  static Query of(cl_platform_id platform) {
    return new Query("clGetPlatformInfo") {
      @Override
      int ask(int name, long bytes, @Nullable Pointer value, long @Nullable [] size) {
        return CL.clGetPlatformInfo(platform, name, bytes, value, size);
      }
    };
  }

  static Query of(cl_device_id device) {
    return new Query("clGetDeviceInfo") {
      @Override
      int ask(int name, long bytes, @Nullable Pointer value, long @Nullable [] size) {
        return CL.clGetDeviceInfo(device, name, bytes, value, size);
      }
    };
  }

  static Query of(cl_program program, cl_device_id device) {
    return new Query("clGetProgramBuildInfo") {
      @Override
      int ask(int name, long bytes, @Nullable Pointer value, long @Nullable [] size) {
        return CL.clGetProgramBuildInfo(program, device, name, bytes, value, size);
      }
    };
  }

  static Query of(cl_kernel kernel, cl_device_id device) {
    return new Query("clGetKernelWorkGroupInfo") {
      @Override
      int ask(int name, long bytes, @Nullable Pointer value, long @Nullable [] size) {
        return CL.clGetKernelWorkGroupInfo(kernel, device, name, bytes, value, size);
      }
    };
  }

  abstract int ask(int name, long bytes, @Nullable Pointer value, long @Nullable [] size);

  final String text(int name) {
    // Trimming also removes the terminating NUL.
    return new String(raw(name), StandardCharsets.UTF_8).trim();
  }

  /** Reads an unsigned integer of 4 or 8 bytes. */
  final long number(int name) {
    ByteBuffer value = bytes(name);
    return value.remaining() == Long.BYTES
        ? value.getLong()
        : Integer.toUnsignedLong(value.getInt());
  }

  final int count(int name) {
    return (int) Math.min(number(name), Integer.MAX_VALUE);
  }

  final ByteBuffer bytes(int name) {
    return ByteBuffer.wrap(raw(name)).order(ByteOrder.nativeOrder());
  }

  private byte[] raw(int name) {
    try {
      long[] size = new long[1];
      Status.check(call, ask(name, 0, null, size));
      byte[] value = new byte[Math.toIntExact(size[0])];
      if (value.length > 0) {
        Status.check(call, ask(name, value.length, Pointer.to(value), null));
      }
      return value;
    } catch (CLException e) {
      throw Status.failure(call, e);
    }
  }
}
