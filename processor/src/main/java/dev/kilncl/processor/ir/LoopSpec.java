package dev.kilncl.processor.ir;

import java.util.List;
import java.util.Set;

/**
 * What sets a kernel that runs loops of a program apart from one that is declared.
 *
 * @param lines where the loops are, for messages
 * @param folds each has a component of the kernel's result, and a compensated one the next too
 * @param shared the arrays that several loops use, by their {@linkplain LinkedKernel#path paths}
 * @param dropped the array parameters whose elements no other index and no later code reads
 */
public record LoopSpec(String lines, List<Fold> folds, Set<String> shared, Set<Integer> dropped) {
  /**
   * One fold, whose result stays on the device.
   *
   * @param cell the parameter whose first element gets its bits
   */
  public record Fold(Reducer reducer, boolean isCompensated, int cell) {}
}
