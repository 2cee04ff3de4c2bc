package dev.kilncl.runtime.internal.driver;

/**
 * How a device orders a work-item's accesses for other groups. OpenCL C 1.2 has no way: its {@code
 * mem_fence} has the scope of one group.
 */
public enum Fence {
  NONE,

  /** By a means of the driver's own, which the generated source knows. */
  OF_DRIVER,

  /** By {@code atomic_work_item_fence}, in a program that is built as OpenCL C 2.0. */
  OPENCL_2,

  /** The same in OpenCL C 3.0, where it is optional. */
  OPENCL_3
}
