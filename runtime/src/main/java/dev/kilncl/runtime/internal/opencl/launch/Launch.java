package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.Outcome;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.driver.GroupRefusal;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.fault.LaunchLog;
import dev.kilncl.runtime.internal.opencl.plan.Geometry;
import dev.kilncl.runtime.internal.opencl.plan.LaunchPlan;
import dev.kilncl.runtime.internal.opencl.plan.Pacer;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Enqueues one launch, piece by piece, and notes it in the log of launches that may fault. */
final class Launch {
  final CommandQueue queue;
  final Call call;
  LaunchPlan plan;
  Geometry piece;

  /** Where groups share the loops of an index, which launch of the piece this is. */
  int phase;

  /** Of its last command so far. */
  long position;

  // The range of the index that a pipelined launch has come to. Empty in any other.
  int rangeFirst;
  int rangeCount;

  // The buffers that only some launches have.
  @Nullable JavaArrayCopies copies;
  @Nullable PrintBuffer prints;
  @Nullable PartialResults partials;
  @Nullable ResidentFolds folds;
  @Nullable DeviceBuffer scratch;

  private final OpenClKernel kernel;
  private final ArgumentSetter setter;
  private final OpenClContext context;
  private final LaunchLog log;
  private final Pacer.@Nullable Pace pace;

  /** Whether some pieces have been enqueued, but not all. */
  private boolean hasMore;

  private @Nullable Outcome logged;

  Launch(
      OpenClKernel kernel, CommandQueue queue, Call call, LaunchPlan plan, ArgumentSetter setter) {
    this.setter = setter;
    this.kernel = kernel;
    this.queue = queue;
    this.call = call;
    this.plan = plan;
    context = kernel.context;
    log = context.log;
    pace = kernel.planner.pace(call, plan);
    piece = firstPiece();
  }

  /** Enqueues all pieces, and does not wait for them. */
  void enqueue() {
    do {
      enqueueSome();
    } while (hasMore);
  }

  /** The same for a reduction in one piece, whose result stays on the device. */
  void enqueue(Reducer reducer) {
    try (PartialResults all = new PartialResults(context, this, reducer)) {
      partials = all;
      all.prepare();
      enqueueSome();
    }
  }

  /** The same for a range of the one index. Returns the position of the last command. */
  long enqueue(int first, int count) {
    rangeFirst = first;
    rangeCount = count;
    plan = plan.part(count);
    piece = firstPiece();
    enqueue();
    return position;
  }

  /** Enqueues all pieces and throws their faults, and returns the result of a reduction. */
  @Nullable Object complete(@Nullable Reducer reducer) {
    if (reducer == null) {
      do {
        enqueueAndThrowFaults();
      } while (hasMore);
      return null;
    }
    do {
      try (PartialResults each = new PartialResults(context, this, reducer)) {
        partials = each;
        each.prepare();
        enqueueAndThrowFaults();
        each.collect();
      }
    } while (nextPiece());
    return reducer.takeBoxed();
  }

  /** Keeps the arrays of a launch that was cut short from being read as if it had run. */
  void markIfPartial(KilnException cause) {
    Footprint footprint = call.footprint(queue, position);
    if (hasMore && !footprint.writes().isEmpty()) {
      String message = kernel.compiled.name() + " ran for only some of its indices";
      log.add(queue, footprint, Fault.unchanged(new KilnException(message, cause)));
    }
  }

  private Geometry firstPiece() {
    return pace == null ? plan.firstPiece() : plan.firstPiece().limitedTo(pace.nextPiece());
  }

  private boolean nextPiece() {
    if (pace == null || !hasMore) {
      return piece.next();
    }
    // A watchdog times what is submitted together. Asking also learns the times so far.
    queue.poll(position);
    return piece.next(pace.nextPiece());
  }

  private void enqueueAndThrowFaults() {
    logged = null;
    try {
      enqueueSome();
      if (logged != null || (call.hasDeviceArrays() && !log.isSettled())) {
        log.settle(queue, position, Deadline.NONE);
      }
    } catch (RuntimeException | Error e) {
      if (logged != null) {
        logged.defer();
      }
      throw e;
    }
    call.throwFaults(context.backend.ledger(), queue, logged == null ? null : logged.fault());
  }

  /**
   * Enqueues pieces until the queue is full, so that none waits for room under the lock. Of a
   * reduction it is only the current one, as each has its own partial results.
   */
  private void enqueueSome() {
    DeviceBuffer taken =
        plan.takesScratch ? context.pool.take(plan.scratchBytes(piece), false, queue) : null;
    try {
      scratch = taken;
      enqueueUnderLock();
    } finally {
      if (taken != null) {
        context.pool.giveBack(taken);
      }
    }
  }

  private void enqueueUnderLock() {
    boolean canFault = plan.canFault;
    boolean isEnqueued = false;
    log.lock(queue, canFault);
    try {
      do {
        for (phase = 0; phase < plan.phases; phase++) {
          enqueuePiece();
        }
        position = queue.issued();
        isEnqueued = true;
        if (folds != null) {
          describe();
          folds.finish(kernel.bindings, kernel.description);
          position = queue.issued();
        }
        hasMore = !piece.isLast();
      } while (partials == null && hasMore && nextPiece() && !queue.isFull());
      if (partials != null) {
        describe();
        partials.finish(kernel.bindings, kernel.description);
        position = queue.issued();
      }
      if (!call.waits()) {
        queue.start();
      }
    } finally {
      try {
        if (isEnqueued && canFault) {
          boolean waits = call.waits();
          Footprint footprint = call.footprint(queue, position);
          logged = log.add(queue, footprint, kernel.faults, waits || call.outcomes != null);
          if (!waits && call.outcomes != null) {
            call.outcomes.accept(logged);
          }
        } else if (isEnqueued && call.hasDeviceArrays() && log.tracksMarks()) {
          log.add(queue, call.footprint(queue, position));
        }
      } finally {
        context.queues.unlock();
      }
    }
  }

  private void enqueuePiece() {
    setter.set(this);
    describe();
    LongConsumer timer = plan.isFinal && pace == null ? null : timer();
    try {
      kernel.bindings.launch(
          queue, plan.entry, setter.arguments, piece, kernel.description, plan.isBrief, timer);
    } catch (GroupRefusal e) {
      if (!plan.shrinkGroups(piece)) {
        throw e;
      }
      piece = firstPiece();
      enqueuePiece();
    }
  }

  private void describe() {
    if (Profile.IS_ON) {
      queue.expect(
          position == 0 && phase == 0
              ? LaunchReport.of(kernel.compiled, call, plan.schedule)
              : Work.sequel(kernel.compiled.name()));
    }
  }

  /** Returns what is to be told the time of the current piece, if anything. */
  private @Nullable LongConsumer timer() {
    LongConsumer tuning = plan.timer(piece, phase);
    // A watchdog times each phase by itself, and the first has a loop as any other.
    LongConsumer pacing =
        pace == null || phase > 0 ? null : pace.timer(piece.indices(), piece.isWhole());
    return tuning == null ? pacing : pacing == null ? tuning : tuning.andThen(pacing);
  }
}
