package dev.kilncl.runtime.internal.backend;

import org.jspecify.annotations.Nullable;

/** A kernel that is ready to run in one context. Any number of threads may share it. */
public interface Executable {
  /**
   * Runs a call that has at least one index, and waits if the call says so.
   *
   * @param fold takes the results of a reduction; null for other kernels
   */
  void execute(Call call, @Nullable Fold fold);
}
