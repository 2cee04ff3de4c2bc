package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import org.jspecify.annotations.Nullable;

/** Launches one kernel on the JVM device. */
final class JvmKernel implements Executable {
  private final CompiledKernel kernel;
  private final FaultLedger ledger;

  JvmKernel(CompiledKernel kernel, FaultLedger ledger) {
    this.kernel = kernel;
    this.ledger = ledger;
  }

  @Override
  public @Nullable Object execute(Call call, @Nullable Reducer reducer) {
    JvmArguments arguments = new JvmArguments(kernel, call);
    Job job = new Job(kernel, call, arguments, reducer);
    Fault fault = job.runToEnd();
    arguments.copyBack();
    Fault deferred = call.waits() ? null : fault;
    if (deferred != null || !ledger.isEmpty()) {
      ledger.record(call.footprint(Thread.currentThread()), deferred);
      ledger.forgetClosedArrays();
    }
    if (call.waits()) {
      call.throwFaults(ledger, fault);
    }
    return job.result();
  }
}
