package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Foreign;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes in the buffers and queues of other OpenCL code, and lends it the context's own. */
public final class Sharing {
  /** A queue, its context and some buffers, each with a reference that lasts until the end. */
  public final class Loan {
    private final Timeline line;
    private final List<Span> spans;
    private final List<Handle> retained = new ArrayList<>();

    private Loan(Timeline line, List<Span> spans) {
      this.line = line;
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
      if (!backend.tryEnter()) {
        return;
      }
      try {
        timelines.lockUninterruptibly();
        try {
          // A queue that has been closed has none.
          if (line.hasStrangers()) {
            long position = line.countStrangers();
            line.expectStrangers(false);
            for (Span span : spans) {
              BufferStorage.block(span)
                  .uses
                  .add(line, position, BufferStorage.start(span), BufferStorage.end(span), true);
            }
          }
        } finally {
          timelines.unlock();
        }
      } finally {
        backend.exit();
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

  private final OpenClBackend backend;
  private final Timelines timelines;
  private final Driver driver;

  /**
   * The arrays whose memory other code knows, closed ones too while commands may use them. Kernels
   * rely on distinct open ones not overlapping.
   */
  private final Map<BufferStorage, Foreign.Extent> known = new HashMap<>();

  Sharing(OpenClBackend backend) {
    this.backend = backend;
    timelines = backend.timelines;
    driver = backend.resources.driver;
  }

  public WorkQueue adoptQueue(Handle queue) {
    backend.enter();
    try {
      Foreign.requireSibling(queue, timelines.main.queue);
      return timelines.open(queue);
    } finally {
      backend.exit();
    }
  }

  /** Returns a span with one reference, of the same storage if the array is known already. */
  public Span adoptBuffer(Handle buffer, ValueType type, int length) {
    backend.enter();
    try {
      Foreign.Extent extent =
          Foreign.extent(buffer, backend.resources.context, (long) length * type.bytes());
      return new Span(storageFor(buffer, extent, type, length), 0, length);
    } finally {
      backend.exit();
    }
  }

  /** Waits for the commands that use the spans, to which the caller holds references. */
  public Loan lend(WorkQueue queue, List<Span> spans) {
    Loan loan = new Loan((Timeline) queue, spans);
    backend.enter(queue);
    try {
      loan.retained.add(driver.retain(backend.resources.context));
      loan.retained.add(driver.retain(loan.line.queue));
      for (Span span : spans) {
        backend.requireUnmarked(span);
        Block block = BufferStorage.block(span);
        block.uses.await(BufferStorage.start(span), BufferStorage.end(span), true);
        share((BufferStorage) span.storage());
        loan.retained.add(driver.retain(block.buffer));
      }
      timelines.lock(Deadline.NONE);
      loan.line.expectStrangers(true);
      timelines.unlock();
      return loan;
    } catch (RuntimeException | Error e) {
      loan.release();
      throw e;
    } finally {
      backend.exit(queue);
    }
  }

  /** Forgets the closed arrays that the device is done with. */
  synchronized void forgetClosed() {
    known.keySet().removeIf(storage -> storage.isReleased() && storage.block.uses.areOver());
  }

  private synchronized void share(BufferStorage storage) {
    if (!known.containsKey(storage)) {
      long bytes = (long) storage.length() * storage.type().bytes();
      known.put(storage, Foreign.extent(storage.block.buffer, backend.resources.context, bytes));
      storage.block.isShared = true;
    }
  }

  private synchronized BufferStorage storageFor(
      Handle buffer, Foreign.Extent extent, ValueType type, int length) {
    for (Map.Entry<BufferStorage, Foreign.Extent> entry : known.entrySet()) {
      BufferStorage other = entry.getKey();
      if (entry.getValue().equals(extent) && other.type() == type && other.tryRetain()) {
        return other;
      } else if (entry.getValue().overlaps(extent) && !other.isReleased()) {
        throw new IllegalArgumentException(
            "buffer overlaps an open array of another type or length. Close that one, or use its slices.");
      }
    }
    Block block = new Block(backend.resources.own(driver.retain(buffer)), 0, timelines.traits);
    block.isShared = true;
    inheritUses(block, extent);
    BufferStorage storage = new BufferStorage(backend, type, length, block, timelines.main);
    known.put(storage, extent);
    backend.arena().add(storage);
    return storage;
  }

  /** Puts a new array after the commands that still use closed ones in the same memory. */
  private void inheritUses(Block heir, Foreign.Extent extent) {
    Map<Timeline, Long> latest = new HashMap<>();
    for (Map.Entry<BufferStorage, Foreign.Extent> entry : known.entrySet()) {
      if (entry.getValue().overlaps(extent)) {
        for (Uses.Use<Timeline> use :
            entry.getKey().block.uses.conflicts(0, Long.MAX_VALUE, true, null)) {
          latest.merge(use.queue(), use.position(), Math::max);
        }
      }
    }
    latest.forEach((line, position) -> heir.uses.add(line, position, 0, extent.bytes(), true));
  }
}
