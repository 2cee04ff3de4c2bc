package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.fault.Fault;
import org.jspecify.annotations.Nullable;

/** A launch that can fault, and whose fault its caller takes although it has not waited. */
public interface Outcome {
  /** Returns its place in its queue. */
  long position();

  boolean isKnown();

  @Nullable Fault fault();

  /** Makes the fault a deferred one, since the caller has stopped looking. */
  void defer();
}
