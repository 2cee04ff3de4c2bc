package dev.kilncl.runtime.internal;

import org.jspecify.annotations.Nullable;

/** Runs steps that must all be tried, and keeps the first failure. */
public final class Failures {
  private @Nullable RuntimeException first;

  public void run(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      first = first == null ? e : first;
    }
  }

  public void throwFirst() {
    if (first != null) {
      throw first;
    }
  }
}
