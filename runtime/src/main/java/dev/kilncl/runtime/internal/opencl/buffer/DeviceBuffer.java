package dev.kilncl.runtime.internal.opencl.buffer;

import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Traits;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** An OpenCL buffer, and the commands that may still use it. Ranges are in bytes. */
public final class DeviceBuffer {
  private static final AtomicLong NUMBERS = new AtomicLong();

  public final Handle handle;

  /** The bytes that count against the device's memory: none for an adopted buffer. */
  public final long capacity;

  public final Uses<CommandQueue> uses;

  /** Whether other code knows the buffer, which then never serves another array. */
  public volatile boolean isShared;

  /** Whether it has gone back to the pool. */
  public volatile boolean isUnused;

  /** No other buffer has it. */
  public final long number = NUMBERS.incrementAndGet();

  public DeviceBuffer(Handle handle, long capacity, Traits traits) {
    uses = new Uses<>(traits.sharesBuffers());
    this.handle = handle;
    this.capacity = capacity;
  }

  /** Puts a queue's next command after the conflicting ones of other queues. Needs the lock. */
  public void order(CommandQueue queue, long from, long to, boolean writes) {
    if (uses.areOnlyBy(queue)) {
      return;
    }
    List<Uses.Use<CommandQueue>> conflicts = uses.conflicts(from, to, writes, queue);
    for (int i = 0; i < conflicts.size(); i++) {
      queue.follow(conflicts.get(i).queue(), conflicts.get(i).position());
    }
  }

  /** Enqueues the repetition of a value's low bytes over a range. Needs the lock. */
  public void fill(Driver driver, CommandQueue queue, long from, long to, long bits, int width) {
    order(queue, from, to, true);
    if (Profile.IS_ON) {
      queue.expect(Work.transfer("fill", to - from));
    }
    boolean event = queue.begin(null);
    long position =
        queue.end(null, driver.fill(queue.handle, handle, from, to - from, bits, width, event));
    uses.add(queue, position, from, to, true);
    queue.start();
  }

  /** Enqueues a copy from a range that does not overlap its target. Needs the lock. */
  public void copy(
      Driver driver, CommandQueue queue, DeviceBuffer source, long from, long to, long bytes) {
    source.order(queue, from, from + bytes, false);
    order(queue, to, to + bytes, true);
    if (Profile.IS_ON) {
      queue.expect(Work.transfer("copy", bytes));
    }
    boolean event = queue.begin(null);
    long position =
        queue.end(null, driver.copy(queue.handle, source.handle, from, handle, to, bytes, event));
    source.uses.add(queue, position, from, from + bytes, false);
    uses.add(queue, position, to, to + bytes, true);
    queue.start();
  }
}
