package dev.kilncl.runtime.internal.backend;

import org.jspecify.annotations.Nullable;

/** A kernel that is ready to run in one context. Any number of threads may share it. */
public interface Executable {
  /** How the launches of one {@link Shape} run. Any number of threads may share it. */
  interface Plan {
    /** Returns whether it serves later launches too, which it does not while they are timed. */
    boolean isFinal();

    /**
     * Returns whether a schedule other than the general one suits the launch, whatever is timed.
     */
    default boolean hasSchedule() {
      return false;
    }

    /**
     * Runs a call, and waits if the call says so.
     *
     * @param reducer folds the results of a reduction; null for other kernels
     * @return the reduction's result, or null
     */
    @Nullable Object execute(WorkQueue queue, Call call, @Nullable Reducer reducer);
  }

  /** Takes a call that has at least one index, and the values of the kernel's terms for it. */
  Plan plan(Call call, long[] terms);
}
