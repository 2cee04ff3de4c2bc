package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.internal.backend.JvmBody;

/**
 * One run of a launch on the JVM device: a non-empty range of one index, with the other indices
 * fixed. For a group kernel it is one work-item.
 */
public final class JvmWork {
  private final JvmBody.Runs runs;

  JvmWork(JvmBody.Runs runs) {
    this.runs = runs;
  }

  /**
   * Returns the arguments, each at its parameter's position: a boxed scalar, a record, an enum, a
   * Java array or the work-item. The elements at the indices' positions mean nothing.
   */
  public Object[] arguments() {
    return runs.arguments();
  }

  /** Returns the first indices. If the kernel throws, its own must be stored here. */
  public long[] indices() {
    return runs.indices();
  }

  /** Returns the index parameter that varies. */
  public int axis() {
    return runs.axis();
  }

  /** Returns the exclusive end along the axis. */
  public long end() {
    return runs.end();
  }

  /** Gives the fold of a reduction's results. */
  public void result(Object boxed) {
    runs.result(boxed);
  }
}
