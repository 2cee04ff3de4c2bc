package dev.kilncl.runtime.launch;

import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceQueue;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.Combiner;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Fold;
import dev.kilncl.runtime.internal.backend.RangeLocks;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.bridge.Bridge;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.profile.Profile;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The kernels of one class, bound to one queue. Any number of threads may share it.
 *
 * <p>A kernel is given by its position among the signatures of its {@link KernelClass}. Its
 * arguments are in the order of its parameters, with an extent for each index and a grid for the
 * work-item. The launch takes over their array.
 */
public final class Launchpad {
  private final Backend backend;
  private final WorkQueue queue;

  /** The context or the queue that this was made on, which must be open for a launch. */
  private final Object handle;

  private final Bridge bridge = Bridge.get();
  private final KernelClass owner;
  private final LinkedClass linked;
  private final LinkedKernel[] kernels;

  Launchpad(Object handle, KernelClass kernels) {
    this.handle = handle;
    backend = requireOpen();
    queue = handle instanceof DeviceQueue own ? bridge.workQueue(own) : backend.mainQueue();
    owner = kernels;
    linked = kernels.linkTo(backend);
    this.kernels = linked.kernels;
  }

  /**
   * Runs a kernel that returns nothing. Waits, unless there are arrays, all are on the device, and
   * the kernel does not print.
   */
  public void run(int kernel, Object... arguments) {
    if (kernels[kernel].signature.reduces) {
      throw kernels[kernel].binder.mismatch();
    }
    launch(kernel, arguments, null, null);
  }

  /** Runs a reduction, waits, and returns its result: a record, an enum or a boxed primitive. */
  public Object reduce(int kernel, Object... arguments) {
    return Objects.requireNonNull(launch(kernel, arguments, reducer(kernel), null));
  }

  /**
   * Runs a reduction, and puts its result into the first element of an array. With a built-in
   * operation on an OpenCL device, it does not wait where {@link #run} would not.
   */
  public void reduceInto(int kernel, DeviceArray result, Object... arguments) {
    Reducer reducer = reducer(kernel);
    requireOpen();
    Span target = kernels[kernel].binder.acquireResult(result, reducer.type());
    try {
      launch(kernel, arguments, reducer, target);
    } finally {
      target.storage.release();
    }
  }

  /** Runs a program, which is given by its signature, and returns its result or else null. */
  @SuppressWarnings("exports") // Users need no JSpecify to compile against this.
  public @Nullable Object call(String signature, @Nullable Object[] arguments) {
    CompiledProgram program = linked.programs.get(signature);
    if (program == null || arguments.length != program.spec.inputs().size()) {
      throw owner.missing(signature);
    }
    requireOpen();
    try {
      return new ProgramRun(program, linked, queue).run(arguments);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private Reducer reducer(int kernel) {
    CompiledKernel compiled = kernels[kernel].compiled;
    KernelSpec.Reduce reduce = compiled.spec().reduce();
    if (reduce == null) {
      throw kernels[kernel].binder.mismatch();
    }
    Reduction operation = reduce.operation();
    return operation == null
        ? new Combiner(compiled, reduce.type())
        : new Fold(operation, (ElementType) reduce.type());
  }

  /** Returns a reduction's result, or null if there is none or the device has stored it. */
  private @Nullable Object launch(
      int number, Object[] declared, @Nullable Reducer reducer, @Nullable Span target) {
    LinkedKernel kernel = kernels[number];
    requireOpen();
    Object[] arguments = kernel.binder.withHidden(declared);
    Call call = new Call(kernel.signature, arguments);
    try {
      kernel.binder.bind(call, arguments);
      if (target != null) {
        call.setTarget(target);
      }
      backend.enter(queue);
      try {
        long start = Profile.IS_ON ? System.nanoTime() : 0;
        Executable.Plan plan = kernel.plan(call, call.shape(), LinkedKernel.ANY_VERSION).plan;
        if (!call.isJagged()) {
          try (RangeLocks.Request request = backend.locks.request()) {
            request.lock(call);
            Object result = plan.execute(queue, call, reducer);
            if (target != null && result != null) {
              store(result, target);
            }
            return result;
          } finally {
            if (Profile.IS_ON) {
              Profile.endCall(backend.deviceName(), kernel.compiled.name(), start);
            }
          }
        }
      } finally {
        backend.exit(queue);
      }
    } finally {
      call.release();
      Reference.reachabilityFence(this);
    }
    // Planning has refused the races, which the other translation cannot see.
    return launch(kernel.compiled.jagged(), declared, reducer, target);
  }

  /** Comes under the launch's locks, so that both are one use of the arrays. */
  private void store(Object result, Span target) {
    Object one = target.storage.type.newArray(1);
    Array.set(one, 0, result);
    backend.fill(target, one);
  }

  private Backend requireOpen() {
    return handle instanceof DeviceQueue own
        ? bridge.backend(own)
        : bridge.backend((DeviceContext) handle);
  }
}
