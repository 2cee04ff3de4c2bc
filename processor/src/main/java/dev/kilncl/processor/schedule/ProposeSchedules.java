package dev.kilncl.processor.schedule;

import dev.kilncl.processor.dependence.Access;
import dev.kilncl.processor.dependence.Iterations;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds the versions that suit a kernel's loops, likeliest first. The runtime passes over those that
 * do not suit a device or a launch, and times the rest.
 */
public final class ProposeSchedules {
  private ProposeSchedules() {}

  public static Plan run(Plan plan) {
    LoopNest nest = LoopNest.of(plan);
    if (nest == null) {
      Plan.Version interior = Interior.run(plan);
      return interior == null ? plan : plan.preferring(interior);
    }
    Trace trace = plan.trace(nest.program());
    boolean areNeighbours = areNeighbours(trace, plan.axes().get(0));
    boolean hasTiles = plan.versions().get(0).schedule().isTile();
    Plan.Version strips = areNeighbours ? Interior.run(plan) : null;
    strips = strips != null ? strips : InterchangeLoops.run(nest, areNeighbours);
    // Tiles along two axes share loads, which teams do not.
    Plan.Version teams =
        hasTiles && plan.spec().indexCount() > 1 ? null : ShareLoops.run(nest, trace);
    List<Plan.Version> versions = new ArrayList<>(plan.versions());
    if (strips != null) {
      versions.add(areNeighbours || !hasTiles ? 0 : 1, strips);
    }
    Plan.Version chunks = ChunkLoops.run(nest, trace);
    if (chunks != null) {
      versions.add(0, chunks);
    }
    if (teams != null) {
      versions.add(0, teams);
    }
    return plan.with(versions, plan.checks());
  }

  /**
   * Whether, in each round of a loop, neighbouring indices touch elements that are near each other.
   */
  private static boolean areNeighbours(Trace trace, int index) {
    for (Access access : trace.onParameters()) {
      Term stride = trace.affine(access).strides().get(index);
      if (access.loopDepth() > 0
          && !stride.is(0)
          && (access.array.depth() > 1 || !Iterations.isNear(stride))) {
        return false;
      }
    }
    return true;
  }
}
