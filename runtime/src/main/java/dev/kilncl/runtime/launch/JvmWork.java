package dev.kilncl.runtime.launch;

import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.internal.backend.JvmBody;

/**
 * One thread's share of a launch on the JVM device, as a sequence of runs. A run is a non-empty
 * range of one index, with the other indices fixed. For a group kernel it is one work-item.
 */
public final class JvmWork {
  private final JvmBody.Runs runs;

  JvmWork(JvmBody.Runs runs) {
    this.runs = runs;
  }

  /**
   * Returns a boxed scalar, a record, an enum or a Java array. Parameters are numbered from 0,
   * indices first.
   */
  public Object argument(int parameter) {
    return runs.argument(parameter);
  }

  /** Moves to the next run, if there is one. */
  public boolean next() {
    return runs.next();
  }

  /** Returns the work-item of this run of a group kernel. */
  public WorkItem item() {
    return runs.item();
  }

  /** Returns the index parameter that varies within a run. */
  public int axis() {
    return runs.axis();
  }

  /** Returns an index's value at the start of this run. */
  public long start(int indexParameter) {
    return runs.start(indexParameter);
  }

  /** Returns the exclusive end of this run along its axis. */
  public long end() {
    return runs.end();
  }

  /** Gives the fold of this run's results. A reduction calls it once for each run. */
  public void result(Object boxed) {
    runs.result(boxed);
  }

  /** Reports what the kernel threw, and its indices in parameter order. No run follows. */
  public void fail(Throwable thrown, long... indices) {
    runs.fail(thrown, indices);
  }
}
