package dev.kilncl.runtime.internal.driver;

import org.jocl.CL;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** Makes the handles that the wrappers of a driver need. */
public final class Handles {
  private Handles() {}

  public static Handle nullBuffer() {
    return new Handle(new cl_mem());
  }

  public static long address(Handle handle) {
    return handle.peer.getNativePointer();
  }

  /** Returns a null pointer of a handle's type, which OpenCL's loader refuses in any call. */
  public static Handle nullLike(Handle handle) throws ReflectiveOperationException {
    return new Handle(handle.peer.getClass().getConstructor().newInstance());
  }

  /** Returns a further reference to a program. */
  public static Handle retainProgram(Handle program) {
    Status.check("clRetainProgram", CL.clRetainProgram((cl_program) program.peer));
    return new Handle(program.peer);
  }
}
