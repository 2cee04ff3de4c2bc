package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;
import org.jocl.CL;
import org.jocl.CLException;

/**
 * Turns a failed call into a {@code KilnException}. JOCL either returns the status or throws it, by
 * a process-wide switch that belongs to the application, so every call is ready for both.
 */
final class Status {
  private Status() {}

  static void check(String call, int status) {
    if (status != CL.CL_SUCCESS) {
      throw new KilnException(describe(call, status));
    }
  }

  static KilnException failure(String call, CLException cause) {
    return new KilnException(describe(call, cause.getStatus()), cause);
  }

  static String describe(String call, int status) {
    String text = call + " failed with " + CL.stringFor_errorCode(status) + " (" + status + ")";
    return status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE
        ? text + ": the device is out of memory. Close the arrays that are no longer needed."
        : text;
  }
}
