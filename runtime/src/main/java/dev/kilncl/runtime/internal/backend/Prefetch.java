package dev.kilncl.runtime.internal.backend;

/** One {@code long} of a device array on its way to the host. */
public interface Prefetch extends AutoCloseable {
  /** Waits for it, and for the outcomes of the launches before it. */
  long await();

  @Override
  void close();
}
