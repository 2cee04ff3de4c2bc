package dev.kilncl.runtime.launch;

import dev.kilncl.kernel.Reduction;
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
import dev.kilncl.runtime.internal.profile.Profile;
import java.lang.ref.Reference;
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

  private final Links links;

  Launchpad(Object handle, KernelClass kernels) {
    this.handle = handle;
    backend = requireOpen(handle);
    queue = handle instanceof DeviceQueue own ? Bridge.get().workQueue(own) : backend.mainQueue();
    links = kernels.linksTo(backend);
  }

  /**
   * Runs a kernel that returns nothing. Waits, unless there are arrays, all are on the device, and
   * the kernel does not print.
   */
  public void run(int kernel, Object... arguments) {
    CompiledKernel compiled = links.kernels.get(kernel);
    if (compiled.spec().reduce() != null) {
      throw Binder.mismatch(compiled);
    }
    launch(kernel, arguments, null);
  }

  /** Runs a reduction, waits, and returns its result: a record, an enum or a boxed primitive. */
  public Object reduce(int kernel, Object... arguments) {
    CompiledKernel compiled = links.kernels.get(kernel);
    KernelSpec.Reduce reduce = compiled.spec().reduce();
    if (reduce == null) {
      throw Binder.mismatch(compiled);
    }
    Reduction operation = reduce.operation();
    Reducer reducer =
        operation == null
            ? new Combiner(compiled, reduce.type())
            : new Fold(operation, (ElementType) reduce.type());
    Object result = launch(kernel, arguments, reducer);
    return result != null ? result : reducer.takeBoxed();
  }

  /** Returns a reduction's result, or null if there is none or the launch is empty. */
  private @Nullable Object launch(int kernel, Object[] declared, @Nullable Reducer reducer) {
    CompiledKernel compiled = links.kernels.get(kernel);
    requireOpen(handle);
    Object[] arguments = Binder.withStatics(declared, compiled);
    Call call = new Call(compiled.spec(), arguments);
    try {
      Binder.bind(call, arguments, compiled, backend);
      backend.enter(queue);
      try {
        return size(call, compiled) > 0 ? execute(kernel, call, reducer) : null;
      } finally {
        backend.exit(queue);
      }
    } finally {
      call.release();
      Reference.reachabilityFence(this);
    }
  }

  private @Nullable Object execute(int kernel, Call call, @Nullable Reducer reducer) {
    boolean hasAliases = call.hasAliases();
    links.kernels.get(kernel).races().check(call, hasAliases);
    Executable executable = links.executable(kernel, hasAliases);
    long start = Profile.begin();
    try (RangeLocks.Request request = backend.request()) {
      call.lockDeviceArrays(backend, request);
      return executable.execute(queue, call, reducer);
    } finally {
      Profile.endCall(backend.deviceName(), links.kernels.get(kernel).name(), start);
    }
  }

  private static long size(Call call, CompiledKernel kernel) {
    try {
      return call.size();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "The product of the extents is 2^63 or more" + Binder.where(kernel), e);
    }
  }

  private static Backend requireOpen(Object handle) {
    return handle instanceof DeviceQueue own
        ? Bridge.get().backend(own)
        : Bridge.get().backend((DeviceContext) handle);
  }
}
