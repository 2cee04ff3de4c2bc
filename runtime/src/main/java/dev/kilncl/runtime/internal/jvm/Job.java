package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.fault.Fault;
import java.util.concurrent.ForkJoinPool;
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

  final KernelSpec spec;
  final JvmArguments arguments;
  final long[] extents;
  final long size;
  final long taskSize;
  final @Nullable Reducer reducer;

  private final CompiledKernel kernel;
  private final int tasks;
  private final Object[] results;
  private final AtomicInteger nextTask = new AtomicInteger();
  private final Failure failure = new Failure();
  private final long started = System.nanoTime();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition idle = lock.newCondition();

  // Only the caller uses these.
  private boolean invited;
  private @Nullable Object result;

  // Guarded by the lock.
  private int helpers;

  Job(CompiledKernel kernel, Call call, JvmArguments arguments, @Nullable Reducer reducer) {
    this.reducer = reducer;
    this.kernel = kernel;
    this.arguments = arguments;
    spec = kernel.spec();
    extents = call.extentsByAxis();
    size = call.size();
    taskSize =
        Math.max(
            ceilDiv(size, MAX_TASKS), Math.min(ceilDiv(size, SMALL_TASKS), PREFERRED_TASK_SIZE));
    tasks = (int) ceilDiv(size, taskSize);
    results = new Object[reducer == null ? 0 : tasks];
  }

  /** Runs the launch to its end, and returns the fault with the lowest number, if any. */
  @Nullable Fault runToEnd() {
    work(true);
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

  /** Returns the next task, or -1. */
  int claim(boolean isCaller) {
    int task = nextTask.getAndIncrement();
    if (task >= tasks) {
      return -1;
    }
    if (isCaller
        && !invited
        && (size >= SMALL_LAUNCH || (task > 0 && System.nanoTime() - started > SLOW_NANOS))) {
      invited = true;
      invite(Math.min(tasks - task, Runtime.getRuntime().availableProcessors()) - 1);
    }
    return task;
  }

  void complete(int task, Object share) {
    results[task] = share;
  }

  /** Hands out no more tasks. Earlier ones are already claimed, and may still fail in turn. */
  void fail(int task, Throwable exception, long[] indices) {
    nextTask.set(tasks);
    failure.note(task, exception, indices);
  }

  private void invite(int count) {
    // A helper would block on the class that the caller is initialising (JLS 12.4.2).
    if (count > 0 && !inStaticInitializer()) {
      for (int i = 0; i < count; i++) {
        ForkJoinPool.commonPool().execute(this);
      }
    }
  }

  static boolean inStaticInitializer() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
  }

  private static long ceilDiv(long positive, long divisor) {
    return (positive - 1) / divisor + 1;
  }
}
