package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.JvmBody;
import dev.kilncl.runtime.internal.backend.Reducer;
import org.jspecify.annotations.Nullable;

/** One thread's share of a job: claims tasks, and cuts them into runs along the first axis. */
final class Worker implements JvmBody.Runs {
  /** Bounds the rounding error that a floating reduction gathers in sequence. */
  private static final int MAX_REDUCTION_RUN = 1024;

  /** A loop that is called often is soon compiled whole. Entered midway, it gets worse code. */
  private static final int MAX_RUN = 16_384;

  private final Job job;
  private final boolean isCaller;
  private final int[] axes;
  private final int axis;
  private final @Nullable Reducer fold;

  /** The first indices of the current run, by parameter. */
  private final long[] start;

  private long end;
  private int task = -1;
  private int batchEnd;
  private long position;
  private long taskEnd;
  private boolean done;

  Worker(Job job, boolean isCaller) {
    this.job = job;
    this.isCaller = isCaller;
    axes = new int[job.extents.length];
    for (int i = 0; i < axes.length; i++) {
      axes[i] = job.spec.axes().get(i);
    }
    axis = axes[0];
    start = new long[job.extents.length];
    fold = job.reducer == null ? null : job.reducer.fresh();
  }

  @Override
  public boolean next() {
    if (done || (position == taskEnd && !nextTask())) {
      done = true;
      return false;
    }
    long rest = position;
    int last = axes.length - 1;
    for (int i = 0; i < last; i++) {
      long above = rest / job.extents[i];
      start[axes[i]] = rest - above * job.extents[i];
      rest = above;
    }
    start[axes[last]] = rest;
    long length = Math.min(job.extents[0] - start[axis], taskEnd - position);
    length = Math.min(length, fold == null ? MAX_RUN : MAX_REDUCTION_RUN);
    end = start[axis] + length;
    position += length;
    return true;
  }

  private boolean nextTask() {
    if (fold != null && task >= 0) {
      job.complete(task, fold.takeBoxed());
    }
    if (fold == null || ++task >= batchEnd) {
      int count = job.batch(isCaller);
      task = job.claim(count, isCaller);
      batchEnd = task + count;
    }
    if (!job.isDue(task)) {
      return false;
    }
    position = task * job.taskSize;
    long joined = fold == null ? batchEnd - task : 1;
    long left = job.size - position;
    taskEnd = position + (joined <= left / job.taskSize ? joined * job.taskSize : left);
    return true;
  }

  @Override
  public Object[] arguments() {
    return job.arguments.values();
  }

  @Override
  public int axis() {
    return axis;
  }

  @Override
  public long[] indices() {
    return start;
  }

  @Override
  public long end() {
    return end;
  }

  @Override
  public void result(Object boxed) {
    if (fold == null) {
      throw new IllegalStateException("The kernel has no reduction");
    }
    try {
      fold.addBoxed(boxed);
    } catch (RuntimeException | Error e) {
      // A combiner that joins two runs belongs to no work-item.
      fail(e, new long[0]);
    }
  }

  @Override
  public void fail(Throwable thrown) {
    fail(thrown, start);
  }

  private void fail(Throwable thrown, long[] indices) {
    done = true;
    job.fail(task, thrown, indices);
  }
}
