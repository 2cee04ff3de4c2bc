package dev.kilncl.runtime.internal.driver;

/**
 * How a driver treats the commands that it is given.
 *
 * @param hasWatchdog whether the system ends a command that keeps the device for some seconds, as
 *     it does to a GPU that may drive a display
 * @param sharesBuffers whether one queue may change part of a buffer while another uses the rest.
 *     OpenCL leaves that undefined (1.2, appendix A.1), but it works where a buffer is known to
 *     stay in one place
 * @param blocksOnKernels whether asking for the status of a kernel's own event waits while that
 *     runs
 */
public record Traits(boolean hasWatchdog, boolean sharesBuffers, boolean blocksOnKernels) {
  /** From the extension cl_nv_device_attribute_query. */
  private static final int KERNEL_EXEC_TIMEOUT = 0x4005;

  /** Only NVIDIA's driver tells of its watchdog. */
  static Traits of(DeviceInfo info, Query device) {
    if (info.isNvidia()) {
      return new Traits(device.number(KERNEL_EXEC_TIMEOUT) != 0, true, false);
    }
    return new Traits(
        info.kind() == DeviceInfo.Kind.GPU, info.kind() == DeviceInfo.Kind.CPU, info.isRusticl());
  }
}
