package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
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
  final ArgumentSetter arguments;

  /** Names it to those who wait. */
  final String description;

  public OpenClKernel(OpenClContext context, CompiledKernel compiled, Planner planner) {
    this.context = context;
    this.compiled = compiled;
    this.planner = planner;
    arguments = new ArgumentSetter(context, compiled.spec());
    description = "the kernel " + compiled.name();
  }

  @Override
  public @Nullable Object execute(WorkQueue queue, Call call, @Nullable Reducer reducer) {
    Launch launch = new Launch(this, (CommandQueue) queue, call, planner.plan(call));
    if (launch.plan.finish() != null && launch.piece.isWhole()) {
      call.foldOnDevice();
    }
    try {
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
