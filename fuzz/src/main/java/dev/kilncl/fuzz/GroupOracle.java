package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.RandomKernel;
import dev.kilncl.runtime.Grid;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells what a group kernel's launch must do, by making it on the JVM device. */
final class GroupOracle implements Oracle {
  private final Subject onJvm;
  private final RandomKernel.Group group;

  GroupOracle(Subject onJvm, RandomKernel.Group group) {
    this.onJvm = onJvm;
    this.group = group;
  }

  @Override
  public Outcome run(Object[] arguments) {
    return onJvm.launch(arguments, false);
  }

  /**
   * The JVM device stops at its first fault, and another device may meet another first. So this
   * replays the group that the exception names, which depends on no other.
   */
  @Override
  public @Nullable String judge(
      Throwable actual, @Nullable Throwable reference, Object[] arguments) {
    Map<Integer, Integer> named = Faults.globalIds(actual);
    String found = "The device threw " + Faults.ofLaunch(actual) + " for work-item " + named;
    if (reference == null) {
      return found + "\nbut the JVM threw nothing";
    }
    Grid grid = (Grid) arguments[0];
    int[] ids = each(d -> named.getOrDefault(d, 0));
    int[] counts = each(d -> grid.groupCount(d, group.size(d)));
    int[] groupId = each(d -> ids[d] / group.size(d));
    if (named.isEmpty() || IntStream.range(0, ids.length).anyMatch(d -> groupId[d] >= counts[d])) {
      return found + "\nwhich is not in the grid";
    }
    int item = 0;
    for (int d = ids.length - 1; d >= 0; d--) {
      item = item * group.size(d) + ids[d] % group.size(d);
    }
    Replay replay = Replay.of(onJvm.method, arguments, group, counts, groupId);
    Throwable own = replay.thrown(item);
    boolean isPossible =
        Faults.isDivergence(actual)
            ? group.mayDiverge() && replay.hasParted()
            : own == null
                ? replay.isOpen(item)
                : Faults.ofCall(own).equals(Faults.ofLaunch(actual));
    return isPossible
        ? null
        : found
            + "\nbut on the JVM that work-item throws "
            + (own == null ? "nothing" : Faults.ofCall(own))
            + "\nand the launch "
            + Faults.ofCall(reference);
  }

  private static int[] each(IntUnaryOperator ofDimension) {
    return IntStream.range(0, RandomKernel.Group.DIMENSIONS).map(ofDimension).toArray();
  }
}
