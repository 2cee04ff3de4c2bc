package dev.kilncl.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.RangeLocks;
import dev.kilncl.runtime.internal.backend.Shape;
import dev.kilncl.runtime.internal.backend.Signature;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.descriptor.HostInput;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.Structure;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.program.ArrayView;
import dev.kilncl.runtime.internal.program.Composite;
import dev.kilncl.runtime.internal.program.Heap;
import dev.kilncl.runtime.internal.program.Imports;
import dev.kilncl.runtime.internal.program.Outcomes;
import org.jspecify.annotations.Nullable;

/** Launches the kernels of one call of a program, on what its host code has for their arrays. */
final class LoopLauncher {
  /** Of one kernel. Any more would only be mistaken for those of the next loop. */
  private static final int MOST_FOLDS = 16;

  private final LinkedClass linked;
  private final Backend backend;
  private final WorkQueue queue;
  private final Heap heap;
  private final Imports imports;
  private final Outcomes outcomes;

  private Executable.@Nullable Plan last;

  LoopLauncher(LinkedClass linked, WorkQueue queue, Heap heap, Imports imports, Outcomes outcomes) {
    this.linked = linked;
    this.queue = queue;
    this.heap = heap;
    this.imports = imports;
    this.outcomes = outcomes;
    backend = linked.backend;
  }

  /** The place is for the profile, if a kernel that prints has to wait for earlier ones. */
  void launch(
      int site,
      LinkedKernel kernel,
      @Nullable Object[] arguments,
      boolean isGuarded,
      String place) {
    for (int p = 0; p < kernel.signature.indexCount; p++) {
      if (((Number) requireNonNull(arguments[p])).longValue() <= 0) {
        return;
      }
    }
    if (kernel.signature.spec.prints()) {
      outcomes.await(place);
    }
    launch(kernel, arguments, isGuarded, LinkedKernel.ANY_VERSION);
    noteFolds(site, kernel, arguments);
  }

  /** Returns false, with nothing done, unless the launch gives what the loops give apart. */
  boolean launchFused(int site, LinkedKernel kernel, @Nullable Object[] arguments, int proved) {
    for (Object argument : arguments) {
      if (argument == null) {
        return false;
      }
    }
    boolean isLaunched = launch(kernel, arguments, false, proved);
    if (isLaunched) {
      noteFolds(site, kernel, arguments);
    }
    return isLaunched;
  }

  /** Returns whether a special schedule suits the last launch. */
  boolean hadSchedule() {
    return last == null || last.hasSchedule();
  }

  private void noteFolds(int site, LinkedKernel kernel, @Nullable Object[] arguments) {
    KernelSpec.Reduce reduce = kernel.signature.spec.reduce();
    for (int i = 0; reduce != null && i < reduce.cells().size(); i++) {
      ArrayView cell = (ArrayView) requireNonNull(arguments[reduce.cells().get(i)]);
      heap.noteFold(cell.memory, site * MOST_FOLDS + i);
    }
  }

  private boolean launch(
      LinkedKernel kernel, @Nullable Object[] declared, boolean isGuarded, int proved) {
    outcomes.check();
    boolean isFused = proved < LinkedKernel.ANY_VERSION;
    Object[] arguments = withHidden(kernel, declared);
    Call call = new Call(kernel.signature, arguments);
    long start = Profile.begin();
    backend.enter(queue);
    try {
      bind(kernel, call, arguments);
      Shape shape = call.shape();
      if (isFused && (call.isJagged() || !areInPlace(kernel.signature.spec, shape.aliases))) {
        return false;
      }
      LinkedKernel.Planned planned = kernel.plan(call, shape, proved);
      if (planned.equals(LinkedKernel.UNPLANNED)
          || (isFused && LoopArrays.readsNull(kernel.signature, arguments))) {
        return false;
      } else if (!call.isJagged()) {
        LoopArrays.prepare(kernel.signature, call, arguments, planned.terms, isGuarded);
        try (RangeLocks.Request request = backend.locks.request()) {
          request.lock(call);
          planned.plan.execute(queue, call, null);
        }
        last = planned.plan;
        if (Profile.IS_ON) {
          Profile.endCall(backend.deviceName(), kernel.compiled.name(), start);
        }
        return true;
      }
    } finally {
      backend.exit(queue);
      call.release();
    }
    if (kernel.compiled.jagged() < 0) {
      throw new IllegalArgumentException(
          "An array is jagged, but for this loop a nested array must be rectangular"
              + kernel.compiled.where());
    }
    return launch(linked.kernels[kernel.compiled.jagged()], declared, isGuarded, proved);
  }

  /** Returns whether arrays overlap only where each index keeps to its own element of both. */
  private static boolean areInPlace(KernelSpec kernel, long[] aliases) {
    boolean areInPlace = true;
    for (int i = 0; i < aliases.length; i += 3) {
      areInPlace &=
          kernel.parameters().get((int) aliases[i]).own()
              && kernel.parameters().get((int) aliases[i + 1]).own()
              && aliases[i + 2] == 0;
    }
    return areInPlace;
  }

  private Object[] withHidden(LinkedKernel kernel, @Nullable Object[] declared) {
    Signature signature = kernel.signature;
    Object[] all = new Object[signature.count];
    for (int p = 0; p < declared.length; p++) {
      all[p] = present(declared[p], kernel, p);
    }
    if (kernel.binder.takesHostInput) {
      Structure.@Nullable Column[] columns = kernel.binder.values().columns;
      for (int p = declared.length; p < all.length; p++) {
        HostInput.Hidden source = signature.spec.hidden(p);
        Structure.Column column = columns[p];
        if (column != null) {
          all[p] = present(Composite.column(all[source.whole()], column.number()), kernel, p);
          if (source.source() == HostInput.Source.STARTS) {
            all[p] = heap.starts((ArrayView) all[p], source.axis());
          }
        }
      }
      kernel.compiled.copiedCode().check();
      kernel.compiled.statics().fill(all);
    }
    return all;
  }

  private static Object present(@Nullable Object value, LinkedKernel kernel, int position) {
    if (value == null) {
      String name = kernel.signature.spec.parameters().get(position).name();
      throw new NullPointerException(
          name
              + " is null. A loop takes null only for a plain array in a variable that it tests"
              + kernel.compiled.where());
    }
    return value;
  }

  private void bind(LinkedKernel kernel, Call call, Object[] arguments) {
    Signature signature = kernel.signature;
    call.reportTo(outcomes);
    for (int p = 0; p < arguments.length; p++) {
      Object argument = arguments[p];
      Parameter parameter = signature.spec.parameters().get(p);
      if (parameter.kind() == Parameter.Kind.VALUE) {
        continue;
      }
      if (argument instanceof ArrayView view) {
        if (signature.read[p] || signature.written[p]) {
          Span span = view.memory.span().slice(view.offset, view.offset + view.count);
          span.storage.retain();
          call.setDeviceArray(p, span);
        }
        call.setLengths(p, view.count, view.nesting);
      } else if (parameter.kind() != Parameter.Kind.ARRAY) {
        kernel.binder.setScalar(call, p, isOneArray(signature, p, arguments) ? true : argument);
      } else if (imports.mayBeWritten(argument)) {
        throw new IllegalArgumentException(
            parameter.name()
                + " is a static field's array, and also an argument that the program writes. Pass a copy"
                + kernel.compiled.where());
      } else {
        kernel.binder.bindStatic(call, p, argument);
      }
    }
  }

  /** Answers the kernel's own {@code ==}, if that is what a parameter is for. */
  private static boolean isOneArray(Signature signature, int position, Object[] arguments) {
    HostInput.Hidden source =
        position < signature.declaredCount ? null : signature.spec.hidden(position);
    return source != null
        && source.source() == HostInput.Source.SAME
        && arguments[Integer.parseInt(source.subject().get(0))] instanceof ArrayView first
        && arguments[Integer.parseInt(source.subject().get(1))] instanceof ArrayView second
        && first.isSame(second);
  }
}
