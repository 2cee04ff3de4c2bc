package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.kernel.internal.Halt;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.JvmBody;
import dev.kilncl.runtime.internal.fault.Fault;
import org.jspecify.annotations.Nullable;

/** The first fault of a launch on the JVM device, by the order of its tasks. */
final class Failure {
  final Halt halt = new Halt();

  private long task = Long.MAX_VALUE;
  private @Nullable Throwable thrown;
  private long[] indices = {};

  synchronized void note(long failedTask, Throwable exception, long[] failedIndices) {
    if (failedTask < task && !(exception instanceof Halt.Signal)) {
      task = failedTask;
      thrown = exception;
      indices = failedIndices;
      halt.raise();
    }
  }

  /** Runs one thread's share of the launch. */
  void guard(CompiledKernel kernel, JvmBody.Runs runs) {
    halt.enter();
    try {
      kernel.body().run(runs);
    } catch (Throwable e) {
      runs.fail(e);
    } finally {
      halt.exit();
    }
  }

  /** To be called once, when all threads have ended. */
  synchronized @Nullable Fault conclude(CompiledKernel kernel) {
    halt.end();
    return thrown == null ? null : kernel.faults().fromJvm(thrown, indices);
  }
}
