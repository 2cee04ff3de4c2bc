package dev.kilncl.fuzz;

import org.jspecify.annotations.Nullable;

/** Tells what a launch must do. */
interface Oracle {
  /** Runs a launch on these arguments, whose arrays it changes. */
  Outcome run(Object[] arguments);

  /**
   * Says what is wrong with the exception of a launch on these arguments, or returns null.
   *
   * @param reference what {@link #run} threw for a copy of them
   */
  @Nullable String judge(Throwable actual, @Nullable Throwable reference, Object[] arguments);
}
