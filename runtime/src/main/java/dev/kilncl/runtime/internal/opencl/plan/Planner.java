package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.term.Memo;
import dev.kilncl.runtime.internal.term.Shape;
import dev.kilncl.runtime.internal.term.Terms;
import org.jspecify.annotations.Nullable;

/** Plans the launches of one kernel in a context, and remembers the plan for each shape. */
public final class Planner {
  /** Fills a GPU several times over, so that a step's last groups leave little of it idle. */
  private static final int LEAST_PIPELINED = 1 << 21;

  private static final int MOST_STEPS = 32;

  private final CompiledKernel kernel;
  private final Tuner tuner;
  private final @Nullable Pacer pacer;

  /** With those that say which elements of Java arrays are copied. */
  private final Terms allTerms;

  /** The fewest indices in a step of a pipelined launch, or 0 if there are no such launches. */
  private final int leastPipelined;

  private final Memo<Shape, LaunchPlan> plans;
  private volatile @Nullable LaunchPlan last;

  public Planner(Queues queues, CompiledKernel kernel, Builds builds) {
    this.kernel = kernel;
    KernelSpec spec = kernel.spec();
    tuner = new Tuner(queues.resources.driver, kernel, builds);
    pacer = Pacer.of(queues, spec);
    plans = new Memo<>(spec.terms().size());
    allTerms = new Terms(spec.terms());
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
  public LaunchPlan plan(Call call) {
    long[] terms = call.evaluate(call.hasJavaArrays() ? allTerms : kernel.launchTerms());
    long[] extents = call.extentsByAxis();
    if (leastPipelined > 0 && call.waits()) {
      // Tiles would save less time than the overlap of copies does.
      Schedule plain = tuner.inPlaceOfTiles(terms, extents);
      if (plain != null && pipelineSteps(plain.version(), call) > 1) {
        return new LaunchPlan(tuner.take(plain), terms, extents);
      }
    }
    LaunchPlan plan = last;
    if (plan != null && plan.shape.is(terms, extents)) {
      return plan;
    }
    plan = plans.get(new Shape(terms, extents));
    if (plan == null) {
      Tuner.Choice choice = tuner.choose(terms, extents);
      plan = new LaunchPlan(choice, terms, extents);
      if (!choice.isFinal()) {
        return plan;
      }
      plans.put(plan.shape, plan);
    }
    last = plan;
    return plan;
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
