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
    requireOpen(handle);
    Span target = Binder.acquireResult(result, reducer.type(), links.kernels.get(kernel), backend);
    try {
      Object value = launch(kernel, arguments, reducer, target);
      if (value != null) {
        Object one = reducer.type().newArray(1);
        Array.set(one, 0, value);
        backend.fill(target, one);
      }
    } finally {
      target.storage().release();
    }
  }

  private Reducer reducer(int kernel) {
    CompiledKernel compiled = links.kernels.get(kernel);
    KernelSpec.Reduce reduce = compiled.spec().reduce();
    if (reduce == null) {
      throw Binder.mismatch(compiled);
    }
    Reduction operation = reduce.operation();
    return operation == null
        ? new Combiner(compiled, reduce.type())
        : new Fold(operation, (ElementType) reduce.type());
  }

  /** Returns a reduction's result, or null if there is none or the device has stored it. */
  private @Nullable Object launch(
      int kernel, Object[] declared, @Nullable Reducer reducer, @Nullable Span target) {
    CompiledKernel compiled = links.kernels.get(kernel);
    requireOpen(handle);
    Object[] arguments = Binder.withHidden(declared, compiled);
    if (compiled.jagged() >= 0 && ValueBinder.hasJagged(arguments, compiled)) {
      return launch(compiled.jagged(), declared, reducer, target);
    }
    Call call = new Call(compiled.spec(), arguments);
    try {
      Binder.bind(call, arguments, compiled, backend);
      if (target != null) {
        call.setTarget(target);
      }
      backend.enter(queue);
      try {
        if (size(call, compiled) > 0) {
          return execute(kernel, call, reducer);
        }
        return reducer == null ? null : reducer.takeBoxed();
      } finally {
        backend.exit(queue);
      }
    } finally {
      call.release();
      Reference.reachabilityFence(this);
    }
  }

  private @Nullable Object execute(int kernel, Call call, @Nullable Reducer reducer) {
    long[] aliases = call.aliases();
    links.kernels.get(kernel).races().check(call, aliases);
    Executable executable = links.executable(kernel, aliases.length > 0);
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
