package dev.kilncl.benchmarks.harness;

/** Work that times itself. */
public interface Timed {
  /** Returns the nanoseconds until the work was finished. */
  long run();
}
