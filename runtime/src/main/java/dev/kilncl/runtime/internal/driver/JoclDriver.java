package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.process.GuardedCall;
import dev.kilncl.runtime.internal.process.Quiescence;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;

/** The real driver. */
final class JoclDriver extends JoclCommands implements Driver {

  private final cl_platform_id platform;
  private final cl_device_id device;
  private final DeviceInfo info;
  private final String title;

  JoclDriver(cl_platform_id platform, cl_device_id device, DeviceInfo info, String title) {
    this.title = title;
    this.platform = platform;
    this.device = device;
    this.info = info;
  }

  @Override
  public DeviceInfo info() {
    return info;
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public Traits traits() {
    return Traits.of(info, Query.of(device));
  }

  @Override
  public String platformVersion() {
    return Query.of(platform).text(CL.CL_PLATFORM_VERSION);
  }

  @Override
  public Handle createContext() {
    return new GuardedCall<Handle>(Quiescence.Call.LONG) {
      @Override
      protected Handle run() {
        return newContext();
      }
    }.call();
  }

  private Handle newContext() {
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, platform);
    int[] status = new int[1];
    try {
      synchronized (References.CONTEXTS) {
        return created(
            "clCreateContext",
            CL.clCreateContext(properties, 1, new cl_device_id[] {device}, null, null, status),
            status);
      }
    } catch (CLException e) {
      throw Status.failure("clCreateContext", e);
    }
  }

  @Override
  public Handle createQueue(Handle context, boolean keepsTimes) {
    return new GuardedCall<Handle>(Quiescence.Call.BRIEF) {
      @Override
      protected Handle run() {
        return newQueue(context, keepsTimes);
      }
    }.call();
  }

  @SuppressWarnings("deprecation") // Its successor does not exist on OpenCL 1.2.
  private Handle newQueue(Handle context, boolean keepsTimes) {
    int[] status = new int[1];
    try {
      return created(
          "clCreateCommandQueue",
          CL.clCreateCommandQueue(
              (cl_context) context.peer,
              device,
              keepsTimes ? CL.CL_QUEUE_PROFILING_ENABLE : 0,
              status),
          status);
    } catch (CLException e) {
      throw Status.failure("clCreateCommandQueue", e);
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

  @Override
  public @Nullable Handle createHostBuffer(Handle context, long bytes) {
    if (info.isPocl() && info.kind() == DeviceInfo.Kind.CPU) {
      return createPinnedBuffer(context, bytes);
    }
    // An extension's function is called past the loader, which is what refuses a null context.
    Query.of(context.peer).count(CL.CL_CONTEXT_NUM_DEVICES);
    return info.isNvidia() ? HostBuffers.create(platform, context, bytes) : null;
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
  public Handle build(Handle context, String source, String options) {
    return new GuardedCall<Handle>(Quiescence.Call.LONG) {
      @Override
      protected Handle run() {
        return built(createProgram(context, source), options);
      }
    }.call();
  }

  @Override
  public Handle load(Handle context, byte[] binary, String options) {
    return new GuardedCall<Handle>(Quiescence.Call.LONG) {
      @Override
      protected Handle run() {
        return built(createProgram(context, binary), options);
      }
    }.call();
  }

  @Override
  public byte[] binary(Handle program) {
    return new GuardedCall<byte[]>(Quiescence.Call.BRIEF) {
      @Override
      protected byte[] run() {
        return Binaries.fetch((cl_program) program.peer);
      }
    }.call();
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

  private Handle createProgram(Handle context, byte[] binary) {
    int[] status = new int[1];
    try {
      return created(
          "clCreateProgramWithBinary",
          CL.clCreateProgramWithBinary(
              (cl_context) context.peer,
              1,
              new cl_device_id[] {device},
              new long[] {binary.length},
              new byte[][] {binary},
              new int[1],
              status),
          status);
    } catch (CLException e) {
      throw Status.failure("clCreateProgramWithBinary", e);
    }
  }

  /** Builds a program, or releases it. */
  private Handle built(Handle program, String options) {
    try {
      compile((cl_program) program.peer, options);
    } catch (KilnException e) {
      release(program);
      throw e;
    }
    return program;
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
    String call = "clCreateKernel for ".concat(entry);
    Quiescence.Call.LONG.begin();
    try {
      return created(call, CL.clCreateKernel((cl_program) program.peer, entry, status), status)
          .sharingRoomWith(program);
    } catch (CLException e) {
      throw Status.failure(call, e);
    } finally {
      Quiescence.Call.LONG.end();
    }
  }

  @Override
  public int groupLimit(Handle kernel) {
    return Query.of((cl_kernel) kernel.peer, device).count(CL.CL_KERNEL_WORK_GROUP_SIZE);
  }

  @Override
  public void setScalar(Handle kernel, int position, int bytes, long bits) {
    setArgument(kernel, position, bytes, kernel.argument().set(bytes, bits));
  }

  @Override
  public void setBuffer(Handle kernel, int position, @Nullable Handle buffer) {
    setArgument(kernel, position, Sizeof.cl_mem, buffer == null ? null : buffer.pointer());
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
  public Handle retain(Handle borrowed) {
    References.retain(borrowed.peer);
    return new Handle(borrowed.peer);
  }

  @Override
  public void release(Handle handle) {
    References.release(handle.peer);
  }

  cl_device_id device() {
    return device;
  }

  private static Handle created(String call, NativePointerObject peer, int[] status) {
    Status.check(call, status[0]);
    return new Handle(peer);
  }
}
