package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.internal.backend.Fold;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.context.BufferStorage;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.plan.LaunchPlan;
import dev.kilncl.runtime.internal.opencl.program.Arguments;
import dev.kilncl.runtime.internal.opencl.program.EntryPoint;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.transfer.StagingBuffer;
import dev.kilncl.runtime.internal.opencl.transfer.Transfers;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The buffers in which the groups of one piece of a reduction leave their results. Where it can,
 * the last kernel writes straight to the host's memory.
 */
final class PartialResults implements AutoCloseable {
  private static final int FEW = Transfers.RESULT_BYTES / Long.BYTES;

  private final OpenClContext context;
  private final CommandQueue queue;
  private final Reducer reducer;
  private final LaunchPlan plan;
  private final boolean isFinished;

  /** Where the result goes, if the device is to keep it. */
  private final @Nullable Span target;

  private int groups;
  private @Nullable StagingBuffer result;
  private @Nullable DeviceBuffer buffer;
  private @Nullable DeviceBuffer filled;

  PartialResults(OpenClContext context, Launch launch, Reducer reducer) {
    this.context = context;
    this.reducer = reducer;
    queue = launch.queue;
    plan = launch.plan;
    groups = launch.piece.groups();
    target = launch.call.waits() ? null : launch.call.target();
    isFinished = plan.finish() != null && (groups > FEW || target != null);
  }

  /** Takes the buffers. A combiner needs flags too, since it has no identity for an idle group. */
  void prepare() {
    if (!(reducer instanceof Fold)) {
      filled = context.pool.take((long) groups * Integer.BYTES, true, queue);
    } else if (target == null && (isFinished || groups <= FEW)) {
      result = context.transfers.results.tryBorrowAnother();
    }
    if (result == null || isFinished) {
      buffer = context.pool.take((long) groups * reducer.type().bytes(), false, queue);
    }
  }

  /** Returns where the groups write, for the launch that is being bound. */
  Handle bind(Bindings bindings) {
    return buffer == null ? Objects.requireNonNull(result).buffer : bindings.add(buffer, true);
  }

  DeviceBuffer filled() {
    return Objects.requireNonNull(filled);
  }

  /**
   * Follows the piece, and has the device fold its partial results if they are many. Needs the
   * lock.
   */
  void finish(Bindings bindings, String work) {
    EntryPoint finish = plan.finish();
    if (isFinished && finish != null) {
      bindings.clear();
      Arguments arguments = new Arguments(0, Integer.BYTES, 0);
      arguments.buffers[0] = bind(bindings);
      arguments.scalars[1] = groups;
      arguments.buffers[2] = result == null ? arguments.buffers[0] : result.buffer;
      bindings.launch(queue, finish, arguments, plan.finishing(finish), work, true, null);
      groups = 1;
    }
    if (target != null) {
      BufferStorage.buffer(target)
          .copy(
              context.resources.driver,
              queue,
              Objects.requireNonNull(buffer),
              0,
              BufferStorage.start(target),
              reducer.type().bytes());
    } else if (result != null) {
      result.useUntil(queue, queue.issued());
    }
  }

  /** Waits for the piece, and adds its partial results to the reducer. */
  void collect() {
    if (!(reducer instanceof Fold fold)) {
      download(Objects.requireNonNull(buffer));
      return;
    }
    long[] bits = new long[groups];
    if (result != null) {
      result.await(Deadline.NONE);
      for (int i = 0; i < groups; i++) {
        bits[i] = fold.type().bitsAt(result.memory, i);
      }
    } else {
      Object values = fold.type().newArray(groups);
      context.transfers.read(
          fold.type(), values, 0, Objects.requireNonNull(buffer), 0, groups, queue);
      Arrays.setAll(bits, i -> fold.type().bitsOf(Array.get(values, i)));
    }
    // The same order on the host and on the device gives the same bits.
    EntryPoint finish = plan.finish();
    fold.addFinished(
        bits,
        finish == null ? Integer.highestOneBit(groups) : (int) plan.finishing(finish).local[0]);
  }

  @Override
  public void close() {
    if (result != null) {
      result.close();
    }
    try {
      if (buffer != null) {
        context.pool.giveBack(buffer);
      }
    } finally {
      if (filled != null) {
        context.pool.giveBack(filled);
      }
    }
  }

  private void download(DeviceBuffer results) {
    int[] flags = new int[groups];
    context.transfers.read(ElementType.INT, flags, 0, filled(), 0, groups, queue);
    ValueType type = reducer.type();
    Object values = type instanceof ReferenceType ? skipping(flags) : type.newArray(groups);
    context.transfers.read(type, values, 0, results, 0, groups, queue);
    for (int i = 0; i < groups; i++) {
      if (flags[i] != 0) {
        reducer.addBoxed(Array.get(values, i));
      }
    }
  }

  private static Object[] skipping(int[] flags) {
    Object[] values = new Object[flags.length];
    for (int i = 0; i < flags.length; i++) {
      if (flags[i] == 0) {
        values[i] = ReferenceType.SKIP;
      }
    }
    return values;
  }
}
