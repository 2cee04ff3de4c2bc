package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.fault.Fault;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One launch of an index kernel on the JVM device.
 *
 * <p>The indices are numbered with the first axis varying fastest, and cut into tasks by the
 * extents alone, so results do not depend on which thread takes which task. The caller takes tasks
 * like any helper, and never waits for a helper that has not started: a busy pool cannot stall it.
 */
final class Job implements Runnable {
  private static final int MAX_TASKS = 1024;
  private static final int SMALL_TASKS = 64;
  private static final int PREFERRED_TASK_SIZE = 1024;

  /** A launch with fewer indices stays on the caller, unless it turns out to be slow. */
  private static final long SMALL_LAUNCH = 16_384;

  private static final long SLOW_NANOS = 100_000;

  /**
   * Waking a thread takes about as long, so the caller looks for its helpers' end without a sleep.
   */
  private static final long EAGER_NANOS = 300_000;

  /** A thread claims this part of its share of what is left, so that it walks long stretches. */
  private static final int CLAIMS_PER_SHARE = 4;

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  final KernelSpec spec;
  final JvmArguments arguments;
  final long[] extents;
  final long size;
  final long taskSize;
  final @Nullable Reducer reducer;

  private final CompiledKernel kernel;
  private final boolean isQueued;
  private final boolean isSerial;
  private final int tasks;
  private final Object[] results;
  private final AtomicInteger nextTask = new AtomicInteger();
  private final Helpers others = new Helpers(this);
  private final Failure failure = new Failure();
  private final long started = System.nanoTime();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition idle = lock.newCondition();

  // Only the caller uses these.
  private boolean invited;
  private @Nullable Object result;

  // Changed under the lock.
  private volatile int helpers;

  /** Tasks from this one on are not started. */
  private final AtomicInteger firstFailed = new AtomicInteger(Integer.MAX_VALUE);

  Job(
      CompiledKernel kernel,
      Call call,
      JvmArguments arguments,
      @Nullable Reducer reducer,
      boolean isQueued,
      boolean isSerial) {
    this.isQueued = isQueued;
    this.isSerial = isSerial;
    this.reducer = reducer;
    this.kernel = kernel;
    this.arguments = arguments;
    spec = kernel.spec();
    extents = call.extentsByAxis();
    size = call.size();
    // Each task of a reduction has a result to fold. Other tasks cost nothing, since they are
    // joined.
    long least = reducer == null ? 1 : Math.min(ceilDiv(size, SMALL_TASKS), PREFERRED_TASK_SIZE);
    taskSize = Math.max(ceilDiv(size, MAX_TASKS), least);
    tasks = (int) ceilDiv(size, taskSize);
    results = new Object[reducer == null ? 0 : tasks];
  }

  /** Runs the launch to its end, and returns the fault with the lowest number, if any. */
  @SuppressWarnings("ThreadPriorityCheck")
  @Nullable Fault runToEnd() {
    try {
      work(true);
    } finally {
      if (invited) {
        others.dismiss();
      }
    }
    long end = System.nanoTime() + EAGER_NANOS;
    while (helpers > 0 && System.nanoTime() - end < 0) {
      Thread.yield();
    }
    lock.lock();
    try {
      while (helpers > 0) {
        idle.awaitUninterruptibly();
      }
    } finally {
      lock.unlock();
    }
    Fault fault = failure.conclude(kernel);
    if (fault != null) {
      return fault;
    }
    if (reducer != null) {
      try {
        for (Object share : results) {
          reducer.addBoxed(share);
        }
        result = reducer.takeBoxed();
      } catch (RuntimeException | Error e) {
        return kernel.faults().fromJvm(e, new long[0]);
      }
    }
    return null;
  }

  /** Returns the result of a reduction that has ended without a fault. */
  @Nullable Object result() {
    return result;
  }

  /** The part of a helper. */
  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate")
  public void run() {
    lock.lock();
    try {
      if (nextTask.get() >= tasks) {
        return;
      }
      helpers++;
    } finally {
      lock.unlock();
    }

    work(false);
    lock.lock();
    try {
      helpers--;
      idle.signal();
    } finally {
      lock.unlock();
    }
  }

  private void work(boolean isCaller) {
    failure.guard(kernel, new Worker(this, isCaller));
  }

  /** Returns how many tasks a thread should claim next. */
  int batch(boolean isCaller) {
    int next = nextTask.get();
    // Alone, the caller doubles its claims, and so soon learns whether the indices are slow.
    return Math.max(1, isCaller && !invited ? next : (tasks - next) / (CLAIMS_PER_SHARE * CORES));
  }

  /**
   * Returns the first of so many tasks, of which those {@linkplain #isDue that are due} are run.
   */
  int claim(int count, boolean isCaller) {
    int task = nextTask.getAndAdd(count);
    if (isCaller
        && !invited
        && !isSerial
        && task < tasks
        && (size >= SMALL_LAUNCH || (task > 0 && System.nanoTime() - started > SLOW_NANOS))) {
      invited = true;
      int wanted = Math.min(tasks - task, CORES) - 1;

      if (wanted > 0 && (isQueued || !Initializers.areRunning())) {
        others.call(wanted);
      }
    }
    return task;
  }

  boolean isDue(int task) {
    return task < tasks && task < firstFailed.get();
  }

  void complete(int task, Object share) {
    results[task] = share;
  }

  /** Hands out no more tasks. Earlier ones are already claimed, and may still fail in turn. */
  void fail(int task, Throwable exception, long[] indices) {
    nextTask.set(tasks);
    firstFailed.accumulateAndGet(task, Math::min);
    failure.note(task, exception, indices);
  }

  private static long ceilDiv(long positive, long divisor) {
    return (positive - 1) / divisor + 1;
  }
}
