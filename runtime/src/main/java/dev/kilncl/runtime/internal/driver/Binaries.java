package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_program;

/**
 * Fetches the binary of a program that was built for one device.
 *
 * <p>The driver answers for all the devices of the context at once, except that PoCL 3.1 leaves the
 * others out of the list of sizes. So a place in that list says nothing, and all devices get the
 * same buffer, which only one of them has anything to write to.
 */
final class Binaries {
  private Binaries() {}

  /** Returns no bytes unless the driver has just one binary. */
  static byte[] fetch(cl_program program) {
    Query query = Query.of(program);
    long size = onlySize(query.bytes(CL.CL_PROGRAM_BINARY_SIZES));
    if (size == 0) {
      return new byte[0];
    }
    // Direct, so that it stays in place while JOCL holds pointers to pointers to it.
    ByteBuffer buffer = ByteBuffer.allocateDirect(Math.toIntExact(size));
    Pointer[] pointers = new Pointer[query.count(CL.CL_PROGRAM_NUM_DEVICES)];
    for (int i = 0; i < pointers.length; i++) {
      pointers[i] = Pointer.to(buffer);
    }
    long bytes = (long) pointers.length * Sizeof.POINTER;
    try {
      Status.check(
          "clGetProgramInfo",
          CL.clGetProgramInfo(program, CL.CL_PROGRAM_BINARIES, bytes, Pointer.to(pointers), null));
    } catch (CLException e) {
      throw Status.failure("clGetProgramInfo", e);
    }
    byte[] binary = new byte[buffer.capacity()];
    buffer.get(binary);
    return binary;
  }

  private static long onlySize(ByteBuffer sizes) {
    long found = 0;
    while (sizes.hasRemaining()) {
      long size = Sizeof.size_t == Long.BYTES ? sizes.getLong() : sizes.getInt();
      if (size != 0 && found != 0) {
        return 0;
      }
      found += size;
    }
    return found;
  }
}
