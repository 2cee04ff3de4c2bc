package dev.kilncl.runtime.internal.driver;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The OpenCL calls that Kiln makes on one device. A call that fails throws {@code KilnException}.
 * Each handle that a call returns is the caller's to release, once.
 */
public interface Driver {
  DeviceInfo info();

  Handle createContext();

  /** Creates an in-order queue. */
  Handle createQueue(Handle context);

  Handle createBuffer(Handle context, long bytes);

  /** Creates a buffer in page-locked host memory, to be mapped. */
  Handle createPinnedBuffer(Handle context, long bytes);

  /** Maps a whole buffer, and waits. */
  ByteBuffer map(Handle queue, Handle buffer, long bytes);

  void unmap(Handle queue, Handle buffer, ByteBuffer mapping);

  /** Compiles and links a program. A failure's message has the build log. */
  Handle build(Handle context, String source, String options);

  Handle createKernel(Handle program, String entry);

  /** Returns the most work-items that a group of this kernel may have. */
  int groupLimit(Handle kernel);

  /** Sets an argument to the low bytes of a value. */
  void setScalar(Handle kernel, int position, int bytes, long bits);

  /** Sets an argument to a buffer, or to the null pointer. */
  void setBuffer(Handle kernel, int position, @Nullable Handle buffer);

  /** Enqueues a kernel with the arguments that it has now. */
  void launch(Handle queue, Handle kernel, int dimensions, long[] global, long[] local);

  /** Enqueues the zeroing of a range, whose offset and size divide by 4. */
  void zero(Handle queue, Handle buffer, long offset, long bytes);

  /** Copies from the start of a direct buffer, and waits. */
  void write(Handle queue, Handle buffer, long offset, int bytes, ByteBuffer source);

  /** Copies to the start of a direct buffer, and waits. */
  void read(Handle queue, Handle buffer, long offset, int bytes, ByteBuffer target);

  void finish(Handle queue);

  void release(Handle handle);
}
