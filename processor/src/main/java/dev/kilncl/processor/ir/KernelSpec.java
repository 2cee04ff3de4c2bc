package dev.kilncl.processor.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel's declaration says.
 *
 * @param function the id of its function
 * @param signature what launcher and descriptor know it by
 * @param indexCount how many of the leading parameters are indices
 * @param group the size of a group in each dimension that is given, or none for an index kernel
 * @param combiner the id of the function that folds its results, if it names one
 * @param depth how deep recursive calls may nest
 * @param hasPlainUpdates whether its author vouches that no two work-items update one element
 */
public record KernelSpec(
    String function,
    String name,
    String signature,
    int indexCount,
    List<Integer> group,
    @Nullable Reducer reducer,
    @Nullable String combiner,
    boolean fastMath,
    boolean checked,
    int depth,
    boolean allowsRaces,
    boolean hasPlainUpdates,
    boolean isJagged,
    @Nullable LoopSpec loop) {
  /** The same kernel for arrays whose rows differ in length. */
  public KernelSpec jagged() {
    return new KernelSpec(
        function,
        name,
        signature + " jagged",
        indexCount,
        group,
        reducer,
        combiner,
        fastMath,
        checked,
        depth,
        allowsRaces,
        hasPlainUpdates,
        true,
        loop);
  }

  /** A kernel for some loops of this program, which has its settings. */
  public KernelSpec forLoops(String id, int number, int indices, LoopSpec loops) {
    return new KernelSpec(
        id,
        name,
        signature + " loop " + number,
        indices,
        group,
        null,
        null,
        fastMath,
        checked,
        depth,
        allowsRaces,
        hasPlainUpdates,
        false,
        loops);
  }

  /** Whether it is sequential code around parallel streams. */
  public boolean isProgram() {
    return indexCount == 0 && !isGroup();
  }

  public List<LoopSpec.Fold> folds() {
    return loop == null ? List.of() : loop.folds();
  }

  public boolean isGroup() {
    return !group.isEmpty();
  }

  public int groupSize(int dimension) {
    return dimension < group.size() ? group.get(dimension) : 1;
  }

  /** How far apart, in a group's numbering, neighbours along a dimension are. */
  public int groupStride(int dimension) {
    return group.stream().limit(dimension).reduce(1, (a, b) -> a * b);
  }

  public int groupItems() {
    return group.stream().reduce(1, (a, b) -> a * b);
  }
}
