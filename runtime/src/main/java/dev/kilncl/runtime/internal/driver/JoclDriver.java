package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;

/** The real driver. */
final class JoclDriver implements Driver {
  /** JOCL keeps its contexts in a map that it does not lock. */
  private static final Object CONTEXTS = new Object();

  private final cl_platform_id platform;
  private final cl_device_id device;
  private final DeviceInfo info;

  JoclDriver(cl_platform_id platform, cl_device_id device, DeviceInfo info) {
    this.platform = platform;
    this.device = device;
    this.info = info;
  }

  @Override
  public DeviceInfo info() {
    return info;
  }

  @Override
  public Handle createContext() {
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, platform);
    int[] status = new int[1];
    SignalGuard guard = SignalGuard.begin();
    try {
      synchronized (CONTEXTS) {
        return created(
            "clCreateContext",
            CL.clCreateContext(properties, 1, new cl_device_id[] {device}, null, null, status),
            status);
      }
    } catch (CLException e) {
      throw Status.failure("clCreateContext", e);
    } finally {
      guard.end();
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Its successor does not exist on OpenCL 1.2.
  public Handle createQueue(Handle context) {
    int[] status = new int[1];
    SignalGuard guard = SignalGuard.begin();
    try {
      return created(
          "clCreateCommandQueue",
          CL.clCreateCommandQueue((cl_context) context.peer, device, 0, status),
          status);
    } catch (CLException e) {
      throw Status.failure("clCreateCommandQueue", e);
    } finally {
      guard.end();
    }
  }

  @Override
  public Handle createBuffer(Handle context, long bytes) {
    return allocate(context, CL.CL_MEM_READ_WRITE, bytes);
  }

  @Override
  public Handle createPinnedBuffer(Handle context, long bytes) {
    return allocate(context, CL.CL_MEM_READ_WRITE | CL.CL_MEM_ALLOC_HOST_PTR, bytes);
  }

  private static Handle allocate(Handle context, long flags, long bytes) {
    int[] status = new int[1];
    try {
      return created(
          "clCreateBuffer",
          CL.clCreateBuffer((cl_context) context.peer, flags, bytes, null, status),
          status);
    } catch (CLException e) {
      throw Status.failure("clCreateBuffer", e);
    }
  }

  @Override
  public ByteBuffer map(Handle queue, Handle buffer, long bytes) {
    int[] status = new int[1];
    long flags = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
    try {
      ByteBuffer mapping =
          CL.clEnqueueMapBuffer(
              queue(queue), memory(buffer), true, flags, 0, bytes, 0, null, null, status);
      Status.check("clEnqueueMapBuffer", status[0]);
      return mapping;
    } catch (CLException e) {
      throw Status.failure("clEnqueueMapBuffer", e);
    }
  }

  @Override
  public void unmap(Handle queue, Handle buffer, ByteBuffer mapping) {
    try {
      Status.check(
          "clEnqueueUnmapMemObject",
          CL.clEnqueueUnmapMemObject(queue(queue), memory(buffer), mapping, 0, null, null));
    } catch (CLException e) {
      throw Status.failure("clEnqueueUnmapMemObject", e);
    }
  }

  @Override
  public Handle build(Handle context, String source, String options) {
    SignalGuard guard = SignalGuard.begin();
    try {
      Handle program = createProgram(context, source);
      try {
        compile((cl_program) program.peer, options);
      } catch (KilnException e) {
        release(program);
        throw e;
      }
      return program;
    } finally {
      guard.end();
    }
  }

  private static Handle createProgram(Handle context, String source) {
    int[] status = new int[1];
    try {
      return created(
          "clCreateProgramWithSource",
          CL.clCreateProgramWithSource(
              (cl_context) context.peer, 1, new String[] {source}, null, status),
          status);
    } catch (CLException e) {
      throw Status.failure("clCreateProgramWithSource", e);
    }
  }

  private void compile(cl_program program, String options) {
    int status;
    try {
      status = CL.clBuildProgram(program, 1, new cl_device_id[] {device}, options, null, null);
    } catch (CLException e) {
      status = e.getStatus();
    }
    if (status != CL.CL_SUCCESS) {
      throw new KilnException(
          Status.describe("clBuildProgram", status)
              + ". The build log:\n"
              + Query.of(program, device).text(CL.CL_PROGRAM_BUILD_LOG));
    }
  }

  @Override
  public Handle createKernel(Handle program, String entry) {
    int[] status = new int[1];
    String call = "clCreateKernel for " + entry;
    try {
      return created(call, CL.clCreateKernel((cl_program) program.peer, entry, status), status);
    } catch (CLException e) {
      throw Status.failure(call, e);
    }
  }

  @Override
  public int groupLimit(Handle kernel) {
    return Query.of((cl_kernel) kernel.peer, device).count(CL.CL_KERNEL_WORK_GROUP_SIZE);
  }

  @Override
  public void setScalar(Handle kernel, int position, int bytes, long bits) {
    Pointer value =
        switch (bytes) {
          case Byte.BYTES -> Pointer.to(new byte[] {(byte) bits});
          case Short.BYTES -> Pointer.to(new short[] {(short) bits});
          case Integer.BYTES -> Pointer.to(new int[] {(int) bits});
          case Long.BYTES -> Pointer.to(new long[] {bits});
          default -> throw new IllegalArgumentException("No scalar has " + bytes + " bytes");
        };
    setArgument(kernel, position, bytes, value);
  }

  @Override
  public void setBuffer(Handle kernel, int position, @Nullable Handle buffer) {
    setArgument(
        kernel, position, Sizeof.cl_mem, buffer == null ? null : Pointer.to(memory(buffer)));
  }

  private static void setArgument(Handle kernel, int position, int bytes, @Nullable Pointer value) {
    try {
      Status.check(
          "clSetKernelArg", CL.clSetKernelArg((cl_kernel) kernel.peer, position, bytes, value));
    } catch (CLException e) {
      throw Status.failure("clSetKernelArg", e);
    }
  }

  @Override
  public void launch(Handle queue, Handle kernel, int dimensions, long[] global, long[] local) {
    try {
      Status.check(
          "clEnqueueNDRangeKernel",
          CL.clEnqueueNDRangeKernel(
              queue(queue),
              (cl_kernel) kernel.peer,
              dimensions,
              null,
              global,
              local,
              0,
              null,
              null));
    } catch (CLException e) {
      throw Status.failure("clEnqueueNDRangeKernel", e);
    }
  }

  @Override
  public void zero(Handle queue, Handle buffer, long offset, long bytes) {
    Pointer pattern = Pointer.to(new int[1]);
    try {
      Status.check(
          "clEnqueueFillBuffer",
          CL.clEnqueueFillBuffer(
              queue(queue), memory(buffer), pattern, Integer.BYTES, offset, bytes, 0, null, null));
    } catch (CLException e) {
      throw Status.failure("clEnqueueFillBuffer", e);
    }
  }

  @Override
  public void write(Handle queue, Handle buffer, long offset, int bytes, ByteBuffer source) {
    try {
      Status.check(
          "clEnqueueWriteBuffer",
          CL.clEnqueueWriteBuffer(
              queue(queue),
              memory(buffer),
              true,
              offset,
              bytes,
              host(source, bytes),
              0,
              null,
              null));
    } catch (CLException e) {
      throw Status.failure("clEnqueueWriteBuffer", e);
    }
  }

  @Override
  public void read(Handle queue, Handle buffer, long offset, int bytes, ByteBuffer target) {
    try {
      Status.check(
          "clEnqueueReadBuffer",
          CL.clEnqueueReadBuffer(
              queue(queue),
              memory(buffer),
              true,
              offset,
              bytes,
              host(target, bytes),
              0,
              null,
              null));
    } catch (CLException e) {
      throw Status.failure("clEnqueueReadBuffer", e);
    }
  }

  @Override
  public void finish(Handle queue) {
    try {
      Status.check("clFinish", CL.clFinish(queue(queue)));
    } catch (CLException e) {
      throw Status.failure("clFinish", e);
    }
  }

  @Override
  public void release(Handle handle) {
    Object peer = handle.peer;
    try {
      if (peer instanceof cl_mem memory) {
        Status.check("clReleaseMemObject", CL.clReleaseMemObject(memory));
      } else if (peer instanceof cl_kernel kernel) {
        Status.check("clReleaseKernel", CL.clReleaseKernel(kernel));
      } else if (peer instanceof cl_program program) {
        Status.check("clReleaseProgram", CL.clReleaseProgram(program));
      } else if (peer instanceof cl_command_queue queue) {
        Status.check("clReleaseCommandQueue", CL.clReleaseCommandQueue(queue));
      } else {
        synchronized (CONTEXTS) {
          Status.check("clReleaseContext", CL.clReleaseContext((cl_context) peer));
        }
      }
    } catch (CLException e) {
      throw Status.failure("Releasing a " + peer.getClass().getSimpleName(), e);
    }
  }

  private static Handle created(String call, Object peer, int[] status) {
    Status.check(call, status[0]);
    return new Handle(peer);
  }

  /** JOCL never checks a byte count against the memory that it is given. */
  private static Pointer host(ByteBuffer buffer, int bytes) {
    Objects.checkFromIndexSize(0, bytes, buffer.capacity());
    return Pointer.to(buffer);
  }

  private static cl_command_queue queue(Handle queue) {
    return (cl_command_queue) queue.peer;
  }

  private static cl_mem memory(Handle buffer) {
    return (cl_mem) buffer.peer;
  }
}
