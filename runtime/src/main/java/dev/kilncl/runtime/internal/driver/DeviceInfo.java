package dev.kilncl.runtime.internal.driver;

import java.util.List;

/**
 * What is known about a device.
 *
 * @param version the OpenCL version of the device, and the version of its driver
 * @param discrete whether the device has memory of its own, behind a bus
 * @param maxItems the most work-items of a group along each of three dimensions
 * @param exactDivideSqrt whether float division and square root can be correctly rounded
 */
public record DeviceInfo(
    String name,
    String platform,
    String version,
    Kind kind,
    boolean discrete,
    int computeUnits,
    long memoryBytes,
    long maxAllocationBytes,
    int maxGroupSize,
    List<Integer> maxItems,
    boolean doubles,
    boolean subnormals,
    boolean exactDivideSqrt,
    GroupSupport groups,
    ArgumentLimit arguments) {

  public boolean isNvidia() {
    return platform.startsWith("NVIDIA");
  }

  public boolean isPocl() {
    return platform.startsWith("Portable Computing Language");
  }

  public boolean isRusticl() {
    return platform.startsWith("rusticl");
  }

  /** The sort of hardware. */
  public enum Kind {
    GPU,
    CPU,
    OTHER
  }
}
