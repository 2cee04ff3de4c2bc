package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import org.jspecify.annotations.Nullable;

/** Plans the launches of one kernel in a context. */
public final class Planner {
  /** Fills a GPU several times over, so that a step's last groups leave little of it idle. */
  private static final int LEAST_PIPELINED = 1 << 21;

  private static final int MOST_STEPS = 32;

  private final Tuner tuner;
  private final @Nullable Pacer pacer;

  /** The fewest indices in a step of a pipelined launch, or 0 if there are no such launches. */
  private final int leastPipelined;

  public Planner(Queues queues, CompiledKernel kernel, Builds builds) {
    KernelSpec spec = kernel.spec();
    tuner = new Tuner(queues.resources.driver, kernel, builds);
    pacer = Pacer.of(queues, spec);
    // A CPU has no bus to keep busy, so only Kiln's tests cut there.
    leastPipelined =
        queues.traits.sharesBuffers()
                && spec.indexCount() == 1
                && spec.group() == null
                && spec.reduce() == null
            ? Integer.getInteger("kiln.test.pieceIndices", queues.isCpu ? 0 : LEAST_PIPELINED)
            : 0;
  }

  /** Waits for a build, if the launch is the first that needs it. */
  public LaunchPlan plan(Call call, long[] terms) {
    long[] extents = call.extentsByAxis();
    if (leastPipelined > 0 && call.waits()) {
      // Tiles would save less time than the overlap of copies does.
      Schedule plain = tuner.inPlaceOfTiles(terms, extents);
      if (plain != null && pipelineSteps(plain.version(), call) > 1) {
        return new LaunchPlan(tuner.take(plain), terms, extents, false);
      }
    }
    return new LaunchPlan(
        tuner.choose(terms, extents), terms, extents, tuner.model.isBrief(terms, extents));
  }

  public boolean hasSchedule(long[] terms, long[] extents) {
    return tuner.model.propose(terms, extents).size() > 1;
  }

  /** Returns what cuts a launch for a watchdog, or null if it needs none. */
  public Pacer.@Nullable Pace pace(Call call, LaunchPlan plan) {
    return pacer == null ? null : pacer.start(call, plan.schedule);
  }

  /** Returns into how many steps a launch on Java arrays may be cut, if its arrays allow. */
  public int pipelineSteps(Version version, Call call) {
    // After a fault the Java arrays must be as they were.
    if (leastPipelined == 0
        || version.canFault()
        || call.hasDeviceArrays()
        || call.value(0) > Integer.MAX_VALUE
        || (version.walk() != Version.Walk.ONCE && version.walk() != Version.Walk.STRETCHES)) {
      return 1;
    }
    return (int) Math.max(1, Math.min(call.value(0) / leastPipelined, MOST_STEPS));
  }
}
