package dev.kilncl.runtime.internal.driver;

/**
 * What a device offers to work-items that cooperate.
 *
 * @param ptx the compute capability of an NVIDIA GPU that takes Kiln's inline PTX, such as 90, else
 *     0
 * @param intelSubGroups whether Intel's extensions give sub-groups of 32
 */
public record GroupSupport(
    long localBytes, boolean longAtomics, int ptx, boolean intelSubGroups, Fence fence) {
  /** What OpenCL promises. */
  public static final GroupSupport LEAST = new GroupSupport(32 << 10, false, 0, false, Fence.NONE);

  /** Returns whether the device has the instructions for tiles, as from NVIDIA's Ampere on. */
  public boolean acceleratesTiles() {
    return ptx >= 80;
  }
}
