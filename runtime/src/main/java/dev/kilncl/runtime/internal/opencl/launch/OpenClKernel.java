package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.plan.LaunchPlan;
import dev.kilncl.runtime.internal.opencl.plan.Planner;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the launches of one kernel on an OpenCL device: plans each, and copies its Java arrays. */
public final class OpenClKernel implements Executable {
  final OpenClContext context;
  final CompiledKernel compiled;
  final Planner planner;
  final FaultDecoder faults;

  /** The buffers of the launch that is being enqueued. Needs the lock of the queues. */
  final Bindings bindings = new Bindings();

  /** Null unless it is a program's loop whose results stay on the device. */
  private final KernelSpec.@Nullable Reduce folds;

  /** By version. */
  private final ArgumentSetter[] setters;

  /** Names it to those who wait. */
  final String description;

  public OpenClKernel(OpenClContext context, CompiledKernel compiled, Planner planner) {
    this.context = context;
    this.compiled = compiled;
    this.planner = planner;
    faults = compiled.faults();
    folds = compiled.signature().reduces ? null : compiled.spec().reduce();
    List<Version> versions = compiled.spec().versions();
    setters = new ArgumentSetter[versions.size()];
    for (int i = 0; i < setters.length; i++) {
      setters[i] = new ArgumentSetter(context, compiled.signature(), versions.get(i), bindings);
    }
    description = "the kernel " + compiled.name();
  }

  @Override
  public Plan plan(Call first, long[] terms) {
    LaunchPlan plan = planner.plan(first, terms);
    long[] extents = first.extentsByAxis();
    ArgumentSetter setter = setters[plan.schedule.position()];
    return new Plan() {
      @Override
      public boolean isFinal() {
        return plan.isFinal;
      }

      @Override
      public boolean hasSchedule() {
        return planner.hasSchedule(terms, extents);
      }

      @Override
      public @Nullable Object execute(WorkQueue queue, Call call, @Nullable Reducer reducer) {
        return run(
            new Launch(OpenClKernel.this, (CommandQueue) queue, call, plan, setter), reducer);
      }
    };
  }

  private @Nullable Object run(Launch launch, @Nullable Reducer reducer) {
    Call call = launch.call;
    if (reducer != null && launch.plan.finish() != null && launch.piece.isWhole()) {
      call.foldOnDevice();
    }
    try (ResidentFolds own = folds == null ? null : new ResidentFolds(context, launch, folds)) {
      launch.folds = own;
      if (call.waits()) {
        return complete(launch, reducer);
      } else if (reducer == null) {
        launch.enqueue();
      } else {
        launch.enqueue(reducer);
      }
      return null;
    } catch (KilnException e) {
      launch.markIfPartial(e);
      throw e;
    }
  }

  private @Nullable Object complete(Launch launch, @Nullable Reducer reducer) {
    Call call = launch.call;
    Version version = launch.plan.version;
    try (JavaArrayCopies copies = new JavaArrayCopies(call, compiled.spec())) {
      copies.allocate(context, launch.queue, version, launch.plan.terms);
      launch.copies = copies;
      int steps = planner.pipelineSteps(version, call);
      List<JavaArrayCopy> divided = steps > 1 ? copies.divisible() : List.of();
      copies.copyIn(divided);
      Object result = null;
      if (divided.isEmpty()) {
        try (PrintBuffer prints =
            version.takes(Version.Source.OUTPUT, -1)
                ? new PrintBuffer(context, launch.queue, compiled)
                : null) {
          launch.prints = prints;
          // A combiner can throw, and must do so before Java arrays change.
          result = launch.complete(reducer);
        }
        copies.copyBack();
      } else {
        new PipelinedLaunch(context, launch, divided, steps).run();
      }
      launch.queue.await(launch.position, Deadline.NONE);
      return result;
    }
  }
}
