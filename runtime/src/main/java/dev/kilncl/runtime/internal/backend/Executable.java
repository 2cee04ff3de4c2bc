package dev.kilncl.runtime.internal.backend;

import org.jspecify.annotations.Nullable;

/** A kernel that is ready to run in one context. Any number of threads may share it. */
public interface Executable {
  /**
   * Runs a call that has at least one index, and waits if the call says so.
   *
   * @param reducer folds the results of a reduction; null for other kernels
   * @return the reduction's result, or null
   */
  @Nullable Object execute(WorkQueue queue, Call call, @Nullable Reducer reducer);
}
