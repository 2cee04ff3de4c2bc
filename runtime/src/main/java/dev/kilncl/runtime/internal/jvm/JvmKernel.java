package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.backend.RangeLocks;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.process.Exit;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Launches one kernel on the JVM device: on the caller's thread if that waits, and otherwise on the
 * queue's.
 */
final class JvmKernel implements Executable {
  private final CompiledKernel kernel;
  private final FaultLedger ledger;

  /** The context's lock for putting launches in order. */
  private final Object order;

  JvmKernel(CompiledKernel kernel, FaultLedger ledger, Object order) {
    this.kernel = kernel;
    this.ledger = ledger;
    this.order = order;
  }

  @Override
  public Plan plan(Call first, long[] terms) {
    // The user's method updates elements plainly, so work-items that may share one take turns.
    int updates = kernel.spec().updates();
    boolean isSerial = updates >= 0 && terms[updates] == 0;
    return new Plan() {
      @Override
      public boolean isFinal() {
        return true;
      }

      @Override
      public @Nullable Object execute(WorkQueue queue, Call call, @Nullable Reducer reducer) {
        return launch((JvmQueue) queue, call, reducer, isSerial);
      }
    };
  }

  private @Nullable Object launch(
      JvmQueue queue, Call call, @Nullable Reducer reducer, boolean isSerial) {
    JvmArguments.refusePartialOverlaps(kernel, call);
    GroupJob.refuseInInitializer(kernel);

    // Exit may have waited for the queue already.
    // The method reads static fields when it runs, and the caller may set them next.
    boolean mayRunLater = !call.waits() && kernel.spec().host().hidden().isEmpty();
    if (mayRunLater && !Exit.hasBegun() && !mayLackValues(call) && !Initializers.areRunning()) {
      enqueue(queue, call, isSerial);
      return null;
    }
    Footprint footprint = call.footprint(queue, queue.issued());
    awaitAll(conflicts(footprint, null));
    Outcome outcome;
    try (RangeLocks.Request request = RangeLocks.JAVA_ARRAYS.request()) {
      lockJavaArrays(call, request);
      outcome = run(call, reducer, false, isSerial);
    }
    Fault fault = outcome.fault();
    record(footprint, call.waits() ? null : fault);
    if (call.waits()) {
      call.throwFaults(ledger, queue, fault);
    }
    return outcome.result();
  }

  private record Outcome(@Nullable Fault fault, @Nullable Object result) {}

  private void lockJavaArrays(Call call, RangeLocks.Request request) {
    for (int i = 0; i < kernel.spec().parameters().size(); i++) {
      HostArray array = call.hostArray(i);
      if (array != null && kernel.spec().parameters().get(i).written()) {
        array.addTo(request, 0, array.count(), false);
      }
    }
    request.lock();
  }

  private Outcome run(Call call, @Nullable Reducer reducer, boolean isQueued, boolean isSerial) {
    long start = Profile.begin();
    JvmArguments arguments = new JvmArguments(kernel, call);
    Outcome outcome;
    if (kernel.spec().group() == null) {
      Job job = new Job(kernel, call, arguments, reducer, isQueued, isSerial);
      outcome = new Outcome(job.runToEnd(), job.result());
    } else {
      outcome =
          new Outcome(new GroupJob(kernel, call, arguments).runToEnd(isQueued, isSerial), null);
    }
    arguments.copyBack();
    if (Profile.IS_ON) {
      Profile.endHere(
          JvmBackend.NAME,
          Work.launch(
              kernel.name(),
              call.size(),
              true,
              new Work.Launch(
                  isSerial ? "one thread, since its work-items may update the same elements" : "",
                  0,
                  List.of())),
          start);
    }
    return outcome;
  }

  private void enqueue(JvmQueue queue, Call call, boolean isSerial) {
    queue.awaitRoom();
    synchronized (order) {
      Footprint footprint = call.footprint(queue, queue.issued() + 1);
      Map<JvmQueue, Long> earlier = conflicts(footprint, queue);
      call.retain();
      try {
        queue.add(kernel.name(), () -> runQueued(call, footprint, earlier, isSerial));
      } catch (RuntimeException | Error e) {
        call.release();
        throw e;
      }
      footprint.reads().forEach(span -> use(span, queue, false));
      footprint.writes().forEach(span -> use(span, queue, true));
    }
  }

  private void runQueued(
      Call call, Footprint footprint, Map<JvmQueue, Long> earlier, boolean isSerial) {
    Fault fault;
    try {
      awaitAll(earlier);
      fault = run(call, null, true, isSerial).fault();
    } catch (RuntimeException | Error e) {
      fault = kernel.faults().fromJvm(e, new long[0]);
    }
    try {
      record(footprint, fault);
    } finally {
      call.release();
    }
  }

  private void record(Footprint footprint, @Nullable Fault deferred) {
    if (deferred != null || !ledger.isEmpty()) {
      ledger.record(footprint, deferred);
      ledger.forgetClosedArrays();
    }
  }

  /** A launch on such an array can be refused, which its caller should learn at once. */
  private boolean mayLackValues(Call call) {
    for (int i = 0; i < kernel.spec().parameters().size(); i++) {
      Span span = call.spans[i];
      if (span != null && HeapStorage.of(span).mayLackValues()) {
        return true;
      }
    }
    return false;
  }

  /** Returns how far each queue but one must have come before a launch may run. */
  private static Map<JvmQueue, Long> conflicts(Footprint launch, @Nullable JvmQueue except) {
    Map<JvmQueue, Long> positions = new HashMap<>();
    for (boolean writes : new boolean[] {false, true}) {
      for (Span span : writes ? launch.writes() : launch.reads()) {
        for (Uses.Use<JvmQueue> use :
            HeapStorage.of(span).uses.conflicts(span.offset, span.end, writes, except)) {
          positions.merge(use.queue(), use.position(), Math::max);
        }
      }
    }
    return positions;
  }

  private static void awaitAll(Map<JvmQueue, Long> positions) {
    for (Map.Entry<JvmQueue, Long> each : positions.entrySet()) {
      each.getKey().sleepUntil(each.getValue(), Deadline.NONE);
    }
  }

  private static void use(Span span, JvmQueue queue, boolean writes) {
    HeapStorage.of(span).uses.add(queue, queue.issued(), span.offset, span.end, writes);
  }
}
