package dev.kilncl.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.nio.FloatBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;

/** The host code of the hand-written contenders: JOCL alone, with nothing of Kiln's. */
public final class PlainOpenCl implements AutoCloseable {
  private static final int TEXT_BYTES = 1 << 16;

  private final Deque<IntSupplier> releases = new ArrayDeque<>();
  private final cl_device_id device;
  private final cl_context context;
  private final cl_command_queue queue;

  // The replacement of clCreateCommandQueue needs OpenCL 2.0.
  @SuppressWarnings("deprecation")
  private PlainOpenCl(cl_device_id device) {
    this.device = device;
    cl_device_id[] devices = {device};
    context = create(status -> CL.clCreateContext(null, 1, devices, null, null, status));
    releases.push(() -> CL.clReleaseContext(context));
    queue = create(status -> CL.clCreateCommandQueue(context, device, 0, status));
    releases.push(() -> CL.clReleaseCommandQueue(queue));
  }

  /** Opens the first device of this name. */
  public static PlainOpenCl open(String name) {
    for (cl_device_id device : devices()) {
      byte[] text = new byte[TEXT_BYTES];
      check(CL.clGetDeviceInfo(device, CL.CL_DEVICE_NAME, text.length, Pointer.to(text), null));
      if (new String(text, UTF_8).trim().equals(name)) {
        return new PlainOpenCl(device);
      }
    }
    throw new CLException("JOCL finds no device named " + name);
  }

  public boolean isGpu() {
    return (longInfo(CL.CL_DEVICE_TYPE) & CL.CL_DEVICE_TYPE_GPU) != 0;
  }

  public long memoryBytes() {
    return longInfo(CL.CL_DEVICE_GLOBAL_MEM_SIZE);
  }

  public long maxGroupSize() {
    return longInfo(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE);
  }

  public int computeUnits() {
    int[] units = new int[1];
    Pointer into = Pointer.to(units);
    check(CL.clGetDeviceInfo(device, CL.CL_DEVICE_MAX_COMPUTE_UNITS, Sizeof.cl_uint, into, null));
    return units[0];
  }

  /** Builds a file in {@code handwritten}, with Java's rounding or with the driver's fastest. */
  public cl_program build(String file, boolean fastMath) {
    String rules = fastMath ? "#define FAST_MATH\n" : "#pragma OPENCL FP_CONTRACT OFF\n";
    String[] source = {rules + resource("/dev/kilncl/benchmarks/handwritten/" + file)};
    cl_program program =
        create(status -> CL.clCreateProgramWithSource(context, 1, source, null, status));
    releases.push(() -> CL.clReleaseProgram(program));
    boolean exact =
        (longInfo(CL.CL_DEVICE_SINGLE_FP_CONFIG) & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    String options =
        "-cl-std=CL1.2 -w"
            + (fastMath
                ? " -cl-fast-relaxed-math"
                : exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    if (CL.clBuildProgram(program, 0, null, options, null, null) != CL.CL_SUCCESS) {
      byte[] log = new byte[TEXT_BYTES];
      check(
          CL.clGetProgramBuildInfo(
              program, device, CL.CL_PROGRAM_BUILD_LOG, log.length, Pointer.to(log), null));
      throw new CLException(file + " does not build:\n" + new String(log, UTF_8).trim());
    }
    return program;
  }

  /** Makes a kernel and sets its arguments. */
  public cl_kernel kernel(cl_program program, String name, Object... arguments) {
    cl_kernel kernel = create(status -> CL.clCreateKernel(program, name, status));
    releases.push(() -> CL.clReleaseKernel(kernel));
    setArguments(kernel, arguments);
    return kernel;
  }

  /** Each argument is an Integer, a Float or a buffer. */
  public void setArguments(cl_kernel kernel, Object... arguments) {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Integer value) {
        check(CL.clSetKernelArg(kernel, i, Sizeof.cl_int, Pointer.to(new int[] {value})));
      } else if (arguments[i] instanceof Float value) {
        check(CL.clSetKernelArg(kernel, i, Sizeof.cl_float, Pointer.to(new float[] {value})));
      } else {
        check(CL.clSetKernelArg(kernel, i, Sizeof.cl_mem, Pointer.to((cl_mem) arguments[i])));
      }
    }
  }

  /** Allocates room for this many floats or ints. */
  public cl_mem allocate(int length) {
    cl_mem buffer =
        create(
            status ->
                CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, bytes(length), null, status));
    releases.push(() -> CL.clReleaseMemObject(buffer));
    return buffer;
  }

  /** Here and below, an array is of floats or of ints. */
  public cl_mem upload(Object array) {
    cl_mem buffer = allocate(Array.getLength(array));
    write(buffer, array);
    return buffer;
  }

  public void write(cl_mem buffer, Object array) {
    long bytes = bytes(Array.getLength(array));
    check(CL.clEnqueueWriteBuffer(queue, buffer, true, 0, bytes, pointer(array), 0, null, null));
  }

  public void read(cl_mem buffer, Object array) {
    read(buffer, pointer(array), Array.getLength(array));
  }

  public boolean holds(cl_mem buffer, float[] values) {
    float[] found = new float[values.length];
    read(buffer, found);
    return Arrays.equals(found, values);
  }

  public void copy(cl_mem from, cl_mem to, int length) {
    check(CL.clEnqueueCopyBuffer(queue, from, to, 0, 0, bytes(length), 0, null, null));
  }

  private static Pointer pointer(Object array) {
    return array instanceof float[] floats ? Pointer.to(floats) : Pointer.to((int[]) array);
  }

  /** Waits for the queue, then fills the start of a direct buffer. */
  public void read(cl_mem buffer, FloatBuffer into, int length) {
    read(buffer, Pointer.to(into), length);
  }

  private void read(cl_mem buffer, Pointer into, int length) {
    check(CL.clEnqueueReadBuffer(queue, buffer, true, 0, bytes(length), into, 0, null, null));
  }

  public void enqueue(cl_kernel kernel, long[] grid, long[] group) {
    check(CL.clEnqueueNDRangeKernel(queue, kernel, grid.length, null, grid, group, 0, null, null));
  }

  public void finish() {
    check(CL.clFinish(queue));
  }

  @Override
  public void close() {
    while (!releases.isEmpty()) {
      check(releases.pop().getAsInt());
    }
  }

  private long longInfo(int name) {
    long[] value = new long[1];
    check(CL.clGetDeviceInfo(device, name, Sizeof.cl_ulong, Pointer.to(value), null));
    return value[0];
  }

  private static List<cl_device_id> devices() {
    int[] count = new int[1];
    check(CL.clGetPlatformIDs(0, null, count));
    var platforms = new cl_platform_id[count[0]];
    check(CL.clGetPlatformIDs(platforms.length, platforms, null));
    var all = new ArrayList<cl_device_id>();
    for (cl_platform_id platform : platforms) {
      // A driver whose hardware is absent answers with an error.
      if (CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count) == CL.CL_SUCCESS) {
        var devices = new cl_device_id[count[0]];
        check(CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, devices.length, devices, null));
        all.addAll(List.of(devices));
      }
    }
    return all;
  }

  private static long bytes(int length) {
    return (long) length * Float.BYTES;
  }

  private static String resource(String name) {
    try (InputStream in = PlainOpenCl.class.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T create(Function<int[], T> call) {
    int[] status = new int[1];
    T handle = call.apply(status);
    check(status[0]);
    return handle;
  }

  private static void check(int status) {
    if (status != CL.CL_SUCCESS) {
      throw new CLException(CL.stringFor_errorCode(status), status);
    }
  }
}
