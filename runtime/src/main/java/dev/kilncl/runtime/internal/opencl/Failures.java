package dev.kilncl.runtime.internal.opencl;

import org.jspecify.annotations.Nullable;

/** Runs steps that must all be tried, and keeps the first failure. */
final class Failures {
  private @Nullable RuntimeException first;

  void run(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      first = first == null ? e : first;
    }
  }

  void throwFirst() {
    if (first != null) {
      throw first;
    }
  }
}
