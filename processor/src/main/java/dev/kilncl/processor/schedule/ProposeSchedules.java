package dev.kilncl.processor.schedule;

import dev.kilncl.processor.dependence.Access;
import dev.kilncl.processor.dependence.EstimateSteps;
import dev.kilncl.processor.dependence.Iterations;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.team.ChunkLoops;
import dev.kilncl.processor.team.ShareLoops;
import dev.kilncl.processor.team.SplitSearches;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.tile.InterchangeLoops;
import dev.kilncl.processor.tile.Interior;
import dev.kilncl.processor.tile.StageBlocks;
import dev.kilncl.processor.tile.TileIndices;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds the versions that suit a kernel's loops, likeliest first. The runtime passes over those that
 * do not suit a device or a launch, and times the rest.
 */
public final class ProposeSchedules {
  private ProposeSchedules() {}

  public static Plan run(Plan plan) {
    Plan.Version fast = plan.tunable();
    LoopNest nest = fast == null || fast.schedule().width() > 1 ? null : LoopNest.of(plan);
    if (nest == null) {
      return plan;
    }
    LoopNest unrolled = nest.unrolled();
    Trace trace = plan.trace(nest.program());
    int index = plan.axes().get(0);
    boolean areNeighbours = areNeighbours(trace, index);
    LoopNest stencil = areNeighbours ? Interior.prepare(nest) : null;
    Plan.Version tiles =
        unrolled.hasLoops() == nest.hasLoops()
            ? TileIndices.run(nest, trace, areNeighbours, stencil)
            : TileIndices.run(unrolled, plan.trace(unrolled.program()), true, stencil);
    boolean sharesLoads = tiles != null && tiles.schedule().walk() != Schedule.Walk.GPU_TILE;
    List<Plan.@Nullable Version> proposed = new ArrayList<>();
    Plan.Version strips = stencil == null ? null : Interior.run(stencil, nest.hasLoops());
    Term steps = plan.steps();
    if (nest.hasLoops()) {
      Plan.Version blocks = StageBlocks.run(nest, trace);
      proposed.add(blocks);
      // Along two axes indices share loads, which leaves teams only the rows of a thin product.
      boolean hasBetter = blocks != null || (sharesLoads && plan.spec().indexCount() > 1);
      if (!(hasBetter && areNeighbours) && unrolled.hasLoops()) {
        LoopNest split = SplitSearches.run(nest);
        Trace whole = split == null ? trace : plan.trace(split.program());
        Plan.Version search = split == null ? null : ShareLoops.run(split, whole, hasBetter);
        proposed.add(search != null ? search : ShareLoops.run(nest, trace, hasBetter));
        steps = search != null ? EstimateSteps.run(whole) : steps;
      }
      if (!nest.canFault()) {
        proposed.add(ChunkLoops.run(nest, trace));
        strips = strips != null ? strips : InterchangeLoops.run(nest, areNeighbours);
      }
    }
    proposed.add(areNeighbours ? strips : tiles);
    proposed.add(areNeighbours ? tiles : strips);
    List<Plan.Version> versions = new ArrayList<>();
    for (Plan.Version version : proposed) {
      if (version != null) {
        versions.add(version);
      }
    }
    versions.addAll(plan.versions());
    return plan.with(versions, plan.checks()).taking(steps);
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
