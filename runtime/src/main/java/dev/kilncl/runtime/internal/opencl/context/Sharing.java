package dev.kilncl.runtime.internal.opencl.context;

import dev.kilncl.runtime.internal.Failures;
import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Foreign;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes in the buffers and queues of other OpenCL code, and lends it the context's own. */
public final class Sharing {
  /** A queue, its context and some buffers, each with a reference that lasts until the end. */
  public final class Loan {
    private final CommandQueue queue;
    private final List<Span> spans;
    private final List<Handle> retained = new ArrayList<>();

    private Loan(CommandQueue queue, List<Span> spans) {
      this.queue = queue;
      this.spans = spans;
    }

    public Handle queue() {
      return retained.get(1);
    }

    public Handle buffer(int number) {
      return retained.get(2 + number);
    }

    public long byteOffset(int number) {
      return BufferStorage.start(spans.get(number));
    }

    /** Puts later uses of the arrays after what the borrower enqueued, and releases all. */
    public void end() {
      try {
        recordWrites();
      } finally {
        release();
      }
    }

    private void recordWrites() {
      if (!context.backend.tryEnter()) {
        return;
      }
      try {
        queues.lockUninterruptibly();
        try {
          // A queue that has been closed has none.
          if (queue.hasForeignCommands()) {
            long position = queue.countForeignCommands();
            queue.expectForeignCommands(false);
            for (Span span : spans) {
              BufferStorage.buffer(span)
                  .uses
                  .add(queue, position, BufferStorage.start(span), BufferStorage.end(span), true);
            }
          }
        } finally {
          queues.unlock();
        }
      } finally {
        context.backend.exit();
      }
    }

    private void release() {
      Failures failures = new Failures();
      for (int i = retained.size() - 1; i >= 0; i--) {
        Handle handle = retained.get(i);
        failures.run(() -> driver.release(handle));
      }
      failures.throwFirst();
    }
  }

  private final OpenClContext context;
  private final Queues queues;
  private final Driver driver;

  /**
   * The arrays whose memory other code knows, closed ones too while commands may use them. Kernels
   * rely on distinct open ones not overlapping.
   */
  private final Map<BufferStorage, Foreign.Extent> known = new HashMap<>();

  Sharing(OpenClContext context) {
    this.context = context;
    queues = context.queues;
    driver = context.resources.driver;
  }

  public WorkQueue adoptQueue(Handle queue) {
    context.backend.enter();
    try {
      Foreign.requireSibling(queue, queues.main.handle);
      return queues.open(queue);
    } finally {
      context.backend.exit();
    }
  }

  /** Returns a span with one reference, of the same storage if the array is known already. */
  public Span adoptBuffer(Handle buffer, ValueType type, int length) {
    context.backend.enter();
    try {
      Foreign.Extent extent =
          Foreign.extent(buffer, context.resources.context, (long) length * type.bytes());
      return new Span(storageFor(buffer, extent, type, length), 0, length);
    } finally {
      context.backend.exit();
    }
  }

  /** Waits for the commands that use the spans, to which the caller holds references. */
  public Loan lend(WorkQueue queue, List<Span> spans) {
    Loan loan = new Loan((CommandQueue) queue, spans);
    context.backend.enter(queue);
    try {
      loan.retained.add(driver.retain(context.resources.context));
      loan.retained.add(driver.retain(loan.queue.handle));
      for (Span span : spans) {
        context.backend.throwIfMarked(span);
        DeviceBuffer buffer = BufferStorage.buffer(span);
        buffer.uses.await(BufferStorage.start(span), BufferStorage.end(span), true);
        share((BufferStorage) span.storage);
        loan.retained.add(driver.retain(buffer.handle));
      }
      queues.lock(Deadline.NONE);
      loan.queue.expectForeignCommands(true);
      queues.unlock();
      return loan;
    } catch (RuntimeException | Error e) {
      loan.release();
      throw e;
    } finally {
      context.backend.exit(queue);
    }
  }

  /** Forgets the closed arrays that the device is done with. */
  synchronized void forgetClosed() {
    known.keySet().removeIf(storage -> storage.isReleased() && storage.buffer.uses.areOver());
  }

  private synchronized void share(BufferStorage storage) {
    if (!known.containsKey(storage)) {
      long bytes = (long) storage.length * storage.type.bytes();
      known.put(storage, Foreign.extent(storage.buffer.handle, context.resources.context, bytes));
      storage.buffer.isShared = true;
    }
  }

  private synchronized BufferStorage storageFor(
      Handle buffer, Foreign.Extent extent, ValueType type, int length) {
    for (Map.Entry<BufferStorage, Foreign.Extent> entry : known.entrySet()) {
      BufferStorage other = entry.getKey();
      if (entry.getValue().equals(extent) && other.type == type && other.tryRetain()) {
        return other;
      } else if (entry.getValue().overlaps(extent) && !other.isReleased()) {
        throw new IllegalArgumentException(
            "buffer overlaps an open array of another type or length. Close that one, or use its slices.");
      }
    }
    DeviceBuffer own =
        new DeviceBuffer(context.resources.own(driver.retain(buffer)), 0, queues.traits);
    own.isShared = true;
    inheritUses(own, extent);
    BufferStorage storage = new BufferStorage(context, type, length, own, queues.main);
    known.put(storage, extent);
    context.backend.arena().add(storage);
    return storage;
  }

  /** Puts a new array after the commands that still use closed ones in the same memory. */
  private void inheritUses(DeviceBuffer heir, Foreign.Extent extent) {
    Map<CommandQueue, Long> latest = new HashMap<>();
    for (Map.Entry<BufferStorage, Foreign.Extent> entry : known.entrySet()) {
      if (entry.getValue().overlaps(extent)) {
        for (Uses.Use<CommandQueue> use :
            entry.getKey().buffer.uses.conflicts(0, Long.MAX_VALUE, true, null)) {
          latest.merge(use.queue(), use.position(), Math::max);
        }
      }
    }
    latest.forEach((queue, position) -> heir.uses.add(queue, position, 0, extent.bytes(), true));
  }
}
