package dev.kilncl.processor.analyse;

import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Program;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How a kernel is to be compiled and launched.
 *
 * @param axes the positions of the indices, fastest first
 * @param rowsShareLoads whether tall groups would save loads
 * @param own the arrays in which each index touches only the element of its own number
 * @param coverage for array parameters, when a launch writes every element
 * @param versions a launch takes the first whose test holds, as the last one's always does
 */
public record Plan(
    LinkedKernel linked,
    List<Integer> axes,
    boolean rowsShareLoads,
    ArrayUse use,
    Set<Integer> own,
    Map<Integer, Term> coverage,
    List<Version> versions,
    List<Problem> warnings) {

  /**
   * One translation of the kernel.
   *
   * @param width how many neighbouring indices make a vector
   * @param vectors how many of those a work-item takes at a time
   * @param isFast whether the test says that the arrays are aligned, where the width is over 1 or
   *     vectors are moved, and, if the plan {@link Plan#restricts}, that no written one overlaps
   *     another
   */
  public record Version(Program program, Term test, int width, int vectors, boolean isFast) {}

  public boolean restricts() {
    return restricts(linked);
  }

  /** A driver may move an access through a {@code restrict} pointer across a barrier or a fence. */
  static boolean restricts(LinkedKernel linked) {
    return !linked.spec().isGroup() && !linked.program().uses(Builtin.FENCE::equals);
  }

  public KernelSpec kernel() {
    return linked.spec();
  }
}
