package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertWithMessage;

import java.util.List;
import java.util.function.Function;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_buffer_region;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;

/** What an application does that calls JOCL itself. */
final class RawOpenCl {
  private RawOpenCl() {}

  static cl_context context(cl_device_id device) {
    return made(
        status -> CL.clCreateContext(null, 1, new cl_device_id[] {device}, null, null, status));
  }

  static cl_command_queue queue(cl_context context, cl_device_id device) {
    return queue(context, device, 0);
  }

  @SuppressWarnings("deprecation") // Its successor does not exist on OpenCL 1.2.
  static cl_command_queue queue(cl_context context, cl_device_id device, long properties) {
    return made(status -> CL.clCreateCommandQueue(context, device, properties, status));
  }

  static cl_mem buffer(cl_context context, int... values) {
    long flags = CL.CL_MEM_READ_WRITE | CL.CL_MEM_COPY_HOST_PTR;
    long bytes = (long) values.length * Integer.BYTES;
    return made(status -> CL.clCreateBuffer(context, flags, bytes, Pointer.to(values), status));
  }

  static cl_mem subBuffer(cl_mem parent, int from, int length) {
    cl_buffer_region region =
        new cl_buffer_region((long) from * Integer.BYTES, (long) length * Integer.BYTES);
    return made(
        status -> CL.clCreateSubBuffer(parent, 0, CL.CL_BUFFER_CREATE_TYPE_REGION, region, status));
  }

  static int[] read(cl_command_queue queue, cl_mem buffer, long byteOffset, int length) {
    int[] values = new int[length];
    long bytes = (long) length * Integer.BYTES;
    check(
        CL.clEnqueueReadBuffer(
            queue, buffer, true, byteOffset, bytes, Pointer.to(values), 0, null, null));
    return values;
  }

  /** Enqueues a fill, and does not wait. */
  static void fill(cl_command_queue queue, cl_mem buffer, long byteOffset, int length, int value) {
    Pointer pattern = Pointer.to(new int[] {value});
    long bytes = (long) length * Integer.BYTES;
    check(
        CL.clEnqueueFillBuffer(
            queue, buffer, pattern, Integer.BYTES, byteOffset, bytes, 0, null, null));
  }

  /** Keeps a queue busy for a while, with fills of a buffer that nothing else uses. */
  static void delay(cl_context context, cl_command_queue queue) {
    int length = 4 << 20;
    cl_mem scratch =
        made(status -> CL.clCreateBuffer(context, 0, (long) length * Integer.BYTES, null, status));
    for (int i = 0; i < 8; i++) {
      fill(queue, scratch, 0, length, i);
    }
    release(scratch);
  }

  static long deviceInfo(cl_device_id device, int name) {
    long[] value = new long[1];
    check(CL.clGetDeviceInfo(device, name, Sizeof.cl_long, Pointer.to(value), null));
    return value[0];
  }

  /** Returns the driver's reference counts. */
  static List<Integer> counts(NativePointerObject... objects) {
    return List.of(objects).stream().map(RawOpenCl::count).toList();
  }

  /** Asserts the counts, which a driver may lower some time after a release. */
  static void assertCounts(List<Integer> expected, NativePointerObject... objects) {
    Eventually.assertEquals("the counts of " + List.of(objects), expected, () -> counts(objects));
  }

  static int count(NativePointerObject object) {
    int[] count = new int[1];
    Pointer to = Pointer.to(count);
    if (object instanceof cl_context it) {
      check(CL.clGetContextInfo(it, CL.CL_CONTEXT_REFERENCE_COUNT, Sizeof.cl_uint, to, null));
    } else if (object instanceof cl_command_queue it) {
      check(CL.clGetCommandQueueInfo(it, CL.CL_QUEUE_REFERENCE_COUNT, Sizeof.cl_uint, to, null));
    } else if (object instanceof cl_mem it) {
      check(CL.clGetMemObjectInfo(it, CL.CL_MEM_REFERENCE_COUNT, Sizeof.cl_uint, to, null));
    } else {
      return (int) deviceInfo((cl_device_id) object, CL.CL_DEVICE_REFERENCE_COUNT);
    }
    return count[0];
  }

  static void release(NativePointerObject... objects) {
    for (NativePointerObject object : objects) {
      if (object instanceof cl_context it) {
        check(CL.clReleaseContext(it));
      } else if (object instanceof cl_command_queue it) {
        check(CL.clReleaseCommandQueue(it));
      } else if (object instanceof cl_mem it) {
        check(CL.clReleaseMemObject(it));
      } else {
        check(CL.clReleaseDevice((cl_device_id) object));
      }
    }
  }

  /**
   * Releases a buffer that nobody else may hold. Until then PoCL keeps its last command, which
   * counts as a reference to that command's queue.
   */
  static void releaseLast(cl_mem buffer) {
    assertCounts(List.of(1), buffer);
    release(buffer);
  }

  static <T> T made(Function<int[], T> creation) {
    int[] status = new int[1];
    T object = creation.apply(status);
    check(status[0]);
    return object;
  }

  static void check(int status) {
    assertWithMessage("the status of a call of JOCL")
        .that(CL.stringFor_errorCode(status))
        .isEqualTo("CL_SUCCESS");
  }
}
