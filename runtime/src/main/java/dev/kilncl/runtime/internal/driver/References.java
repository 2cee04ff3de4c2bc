package dev.kilncl.runtime.internal.driver;

import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.NativePointerObject;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** Retains and releases the driver's objects. */
final class References {
  /** JOCL keeps its contexts in a map that it does not lock. */
  static final Object CONTEXTS = new Object();

  private References() {}

  static void retain(NativePointerObject peer) {
    try {
      Status.check(describe("Retaining", peer), retained(peer));
    } catch (CLException e) {
      throw Status.failure(describe("Retaining", peer), e);
    }
  }

  static void release(NativePointerObject peer) {
    try {
      int status = released(peer);
      if (status != CL.CL_SUCCESS) {
        Status.check(describe("Releasing", peer), status);
      }
    } catch (CLException e) {
      throw Status.failure(describe("Releasing", peer), e);
    }
  }

  private static int retained(NativePointerObject peer) {
    if (peer instanceof cl_mem memory) {
      return CL.clRetainMemObject(memory);
    } else if (peer instanceof cl_command_queue queue) {
      return CL.clRetainCommandQueue(queue);
    } else if (peer instanceof cl_program program) {
      return CL.clRetainProgram(program);
    } else if (peer instanceof cl_device_id device) {
      return CL.clRetainDevice(device);
    }
    return CL.clRetainContext((cl_context) peer);
  }

  private static int released(NativePointerObject peer) {
    if (peer instanceof cl_event event) {
      return CL.clReleaseEvent(event);
    } else if (peer instanceof cl_mem memory) {
      return CL.clReleaseMemObject(memory);
    } else if (peer instanceof cl_kernel kernel) {
      return CL.clReleaseKernel(kernel);
    } else if (peer instanceof cl_program program) {
      return CL.clReleaseProgram(program);
    } else if (peer instanceof cl_command_queue queue) {
      return CL.clReleaseCommandQueue(queue);
    } else if (peer instanceof cl_device_id device) {
      return CL.clReleaseDevice(device);
    }
    synchronized (CONTEXTS) {
      return CL.clReleaseContext((cl_context) peer);
    }
  }

  private static String describe(String action, NativePointerObject peer) {
    return action + " a " + peer.getClass().getSimpleName();
  }
}
