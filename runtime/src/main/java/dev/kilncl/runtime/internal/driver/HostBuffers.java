package dev.kilncl.runtime.internal.driver;

import com.sun.jna.Function;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import dev.kilncl.runtime.internal.process.Symbols;
import org.jocl.CL;
import org.jocl.Sizeof;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;

/**
 * Makes buffers that stay in the host's memory while a kernel writes them, by NVIDIA's extension
 * {@code cl_nv_create_buffer}. JOCL has no way to call an extension.
 */
final class HostBuffers {
  private static final long LOCATION_HOST = 1;

  /** Linux's RTLD_LAZY and RTLD_NOLOAD. */
  private static final int ALREADY_LOADED = 5;

  private HostBuffers() {}

  /** Returns null where the extension is missing or out of reach. */
  static @Nullable Handle create(cl_platform_id platform, Handle context, long bytes) {
    Function create =
        Query.of(platform).text(CL.CL_PLATFORM_EXTENSIONS).contains("cl_nv_create_buffer")
            ? find(platform)
            : null;
    if (create == null) {
      return null;
    }
    IntByReference status = new IntByReference();
    Pointer buffer =
        create.invokePointer(
            new Object[] {
              new Pointer(context.peer.getNativePointer()),
              CL.CL_MEM_READ_WRITE,
              LOCATION_HOST,
              bytes,
              null,
              status
            });
    Status.check("clCreateBufferNV", status.getValue());
    return new Handle(JoclNatives.at(new cl_mem(), Pointer.nativeValue(buffer)));
  }

  private static @Nullable Function find(cl_platform_id platform) {
    try {
      Function lookUp =
          Symbols.find(
              Symbols.open("libOpenCL.so.1", ALREADY_LOADED),
              "clGetExtensionFunctionAddressForPlatform");
      Pointer found =
          lookUp == null || Sizeof.size_t != Long.BYTES
              ? null
              : lookUp.invokePointer(
                  new Object[] {new Pointer(platform.getNativePointer()), "clCreateBufferNV"});
      return found == null ? null : Function.getFunction(found);
    } catch (LinkageError withoutJna) {
      return null;
    }
  }
}
