package dev.kilncl.runtime.internal.driver;

import org.jspecify.annotations.Nullable;

/**
 * The OpenCL calls that Kiln makes on one device. A call that fails throws {@code KilnException}.
 * Each handle that a call returns is the caller's to release, once.
 */
public interface Driver extends Commands {
  DeviceInfo info();

  /** Returns the device's name, and its address too if an earlier device has the same name. */
  String title();

  /** Returns the platform's version, where a driver may name the compiler that it is built on. */
  String platformVersion();

  Traits traits();

  Handle createContext();

  /** Creates an in-order queue, which may keep its commands' {@link #times}. */
  Handle createQueue(Handle context, boolean keepsTimes);

  Handle createBuffer(Handle context, long bytes);

  /** Creates a buffer in page-locked host memory, to be mapped. */
  Handle createPinnedBuffer(Handle context, long bytes);

  /**
   * Creates a buffer that a kernel can write while it is mapped. Returns null if the driver is not
   * known to have such.
   */
  @Nullable Handle createHostBuffer(Handle context, long bytes);

  /** Compiles and links a program. A failure's message has the build log. */
  Handle build(Handle context, String source, String options);

  /** Makes a built program from what {@link #binary} gave for the same options. */
  Handle load(Handle context, byte[] binary, String options);

  /** Returns a built program's binary for this device, or no bytes if the driver has none. */
  byte[] binary(Handle program);

  Handle createKernel(Handle program, String entry);

  /** Returns the most work-items that a group of this kernel may have. */
  int groupLimit(Handle kernel);

  /** Sets an argument to the low bytes of a value. */
  void setScalar(Handle kernel, int position, int bytes, long bits);

  /** Sets an argument to a buffer, or to the null pointer. */
  void setBuffer(Handle kernel, int position, @Nullable Handle buffer);

  /** Takes a reference of Kiln's own to an object, and returns a new handle for it. */
  Handle retain(Handle borrowed);

  void release(Handle handle);
}
