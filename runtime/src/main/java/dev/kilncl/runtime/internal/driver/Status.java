package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;
import org.jocl.CL;
import org.jocl.CLException;

/**
 * Turns a failed call into a {@code KilnException}. JOCL either returns the status or throws it, by
 * a process-wide switch that belongs to the application, so every call is ready for both.
 */
public final class Status {
  private Status() {}

  static void check(String call, int status) {
    if (status != CL.CL_SUCCESS) {
      throw failure(call, status);
    }
  }

  static KilnException failure(String call, CLException cause) {
    KilnException failure = failure(call, cause.getStatus());
    failure.initCause(cause);
    return failure;
  }

  public static String describe(String call, int status) {
    return call + " failed with " + CL.stringFor_errorCode(status) + " (" + status + ")";
  }

  private static KilnException failure(String call, int status) {
    if (status == CL.CL_INVALID_WORK_GROUP_SIZE
        || (status == CL.CL_OUT_OF_RESOURCES && call.equals("clEnqueueNDRangeKernel"))) {
      return new GroupRefusal(describe(call, status));
    }
    return status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL.CL_OUT_OF_HOST_MEMORY
        ? new AllocationFailure(describe(call, status))
        : new KilnException(describe(call, status));
  }
}
