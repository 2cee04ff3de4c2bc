package dev.kilncl.runtime.internal.descriptor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The groups of a group kernel.
 *
 * @param sizes in each dimension that the kernel declares
 * @param cooperation null if the work-items never wait for each other
 */
public record Group(List<Integer> sizes, @Nullable Cooperation cooperation) {
  public static final int DIMENSIONS = 3;
  public static final int SUB_GROUP_SIZE = 32;

  /**
   * What the collective operations need.
   *
   * @param localBytes on a device that runs them on sub-groups of its own
   * @param portableLocalBytes on any other
   * @param localBytesInTurns on one where the work-items take turns
   * @param keptBytes what each work-item then keeps on the stack, besides its own arrays
   * @param isUnproved whether work-items might reach different ones
   */
  public record Cooperation(
      int localBytes,
      int portableLocalBytes,
      int localBytesInTurns,
      int keptBytes,
      boolean usesTiles,
      boolean isUnproved) {}

  public int size(int dimension) {
    return dimension < sizes.size() ? sizes.get(dimension) : 1;
  }

  public int items() {
    return size(0) * size(1) * size(2);
  }
}
