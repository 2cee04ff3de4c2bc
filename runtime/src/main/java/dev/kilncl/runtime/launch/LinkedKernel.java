package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.backend.Shape;
import dev.kilncl.runtime.internal.backend.Signature;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.term.Terms;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** One kernel in one context, which remembers the plan for each shape of its launches. */
final class LinkedKernel {
  static final int ANY_VERSION = Integer.MAX_VALUE;

  /** More than the shapes in which a program launches one kernel again and again. */
  private static final int MOST_PLANS = 4096;

  /** A plan holds the values of the terms. So many take a few megabytes. */
  private static final int MOST_TERMS = 1 << 19;

  /** A plan, and the values of the kernel's terms for its launches. */
  static final class Planned {
    final Executable.Plan plan;
    final long[] terms;

    /** Whether it serves every launch of its shape. */
    private final boolean isFinal;

    private Planned(Executable.Plan plan, long[] terms, boolean needsScalars) {
      isFinal = plan.isFinal() && !needsScalars;
      this.plan = plan;
      this.terms = terms;
    }
  }

  private static final Executable.Plan NOTHING_TO_RUN =
      new Executable.Plan() {
        @Override
        public boolean isFinal() {
          return true;
        }

        @Override
        public @Nullable Object execute(WorkQueue queue, Call call, @Nullable Reducer reducer) {
          return reducer == null ? null : reducer.takeBoxed();
        }
      };

  static final Planned UNPLANNED = new Planned(NOTHING_TO_RUN, new long[0], false);

  final Backend backend;
  final CompiledKernel compiled;
  final Signature signature;
  final Binder binder;

  /** For arrays that are apart, and for those that overlap. Each is made on first need. */
  private final AtomicReferenceArray<@Nullable Executable> executables =
      new AtomicReferenceArray<>(2);

  private final Map<Shape, Planned> plans = new ConcurrentHashMap<>();

  LinkedKernel(Backend backend, CompiledKernel compiled) {
    this.backend = backend;
    this.compiled = compiled;
    signature = compiled.signature();
    binder = new Binder(compiled, backend);
  }

  /**
   * Refuses a race, and waits for a build if the launch is the first that needs it.
   *
   * @param versions how many of the first may run. A launch that needs another is not planned
   */
  Planned plan(Call call, Shape shape, int versions) {
    Planned plan = plans.get(shape);
    if (plan == null) {
      plan = newPlan(call, shape, versions);
      if (plan.isFinal) {
        if (plans.size()
            >= Math.min(MOST_PLANS, MOST_TERMS / (signature.spec.terms().size() + 1))) {
          plans.clear();
        }
        plans.put(shape, plan);
      }
    }
    return plan;
  }

  private Planned newPlan(Call call, Shape shape, int versions) {
    if (size(call) == 0) {
      return UNPLANNED;
    }
    long[] terms = Terms.evaluate(signature.spec.terms(), call);
    if (versions < ANY_VERSION && signature.spec.chooseVersion(terms) >= versions) {
      return UNPLANNED;
    }
    boolean needsScalars = compiled.races().check(call, shape, terms) && signature.omitsEffects;
    return new Planned(
        call.isJagged() ? NOTHING_TO_RUN : executable(shape.aliases.length > 0).plan(call, terms),
        terms,
        needsScalars);
  }

  private long size(Call call) {
    try {
      return call.size();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "The product of the extents is 2^63 or more" + compiled.where(), e);
    }
  }

  /** Threads that race here get equivalent executables, over one built program. */
  private Executable executable(boolean hasAliases) {
    int slot = hasAliases ? 1 : 0;
    Executable executable = executables.get(slot);
    if (executable == null) {
      compiled.copiedCode().check();
      executable = backend.link(compiled, hasAliases);
      executables.set(slot, executable);
    }
    return executable;
  }
}
