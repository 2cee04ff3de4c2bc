package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.driver.AllocationFailure;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Ownership;
import dev.kilncl.runtime.internal.process.Errand;
import dev.kilncl.runtime.internal.waiting.Chore;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import dev.kilncl.runtime.internal.waiting.Watcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Makes the buffers of one context, and keeps closed ones for reuse.
 *
 * <p>A buffer is reused or released only once the device is done with it. NVIDIA's driver blocks a
 * release, and launches with it, until the whole context is idle, so there releases wait for that.
 */
final class BufferPool {
  /** Buffers come in multiples of this: OpenCL has no empty buffer, and zeroing goes by words. */
  private static final long GRANULE = 16;

  private static final int MAX_KEPT = 256;

  /** Kept buffers take up to this part of the device's memory. At twice that, allocation waits. */
  private static final int KEPT_DIVISOR = 16;

  /** How long an allocation waits for other contexts, whose kernels may never end. */
  private static final Duration OTHERS_TIME = Duration.ofSeconds(5);

  /** How long a driver may take to free a buffer that has been released. */
  private static final Duration DRIVER_TIME = Duration.ofMillis(100);

  private final Timelines timelines;
  private final Resources resources;
  private final DeviceInfo device;
  private final DeviceMemory memory;
  private final Arena arena;
  private final AtomicBoolean trimming = new AtomicBoolean();
  private final AtomicBoolean hasWarned = new AtomicBoolean();

  // Guarded by this. Oldest first.
  private final List<Block> kept = new ArrayList<>();
  private long keptBytes;
  private long heldBytes;
  private int unusable;
  private boolean closed;

  BufferPool(Timelines timelines, DeviceMemory memory, Arena arena) {
    this.timelines = timelines;
    this.memory = memory;
    this.arena = arena;
    resources = timelines.resources;
    device = resources.driver.info();
    memory.add(this);
  }

  /** Returns a buffer of zeros, or one whose old contents the caller will never show. */
  Block take(long bytes, boolean zeroed, Timeline preferred) {
    if (bytes > device.maxAllocationBytes()) {
      throw exhausted(
          bytes,
          "It allows " + device.maxAllocationBytes() + " bytes in one array: split the array.");
    }
    long capacity = Geometry.ceilDiv(Math.max(bytes, 1), GRANULE) * GRANULE;
    memory.pressure.anticipate(capacity);
    Block block = reuse(capacity);
    if (block == null && exceeds(2)) {
      timelines.await(Deadline.NONE);
      block = reuse(capacity);
      trim(false);
    }
    if (block == null) {
      return create(bytes, capacity, zeroed, preferred);
    }
    try {
      zero(block, zeroed ? capacity : 0, preferred);
      return block;
    } catch (RuntimeException | Error e) {
      giveBack(block);
      throw e;
    }
  }

  /** Takes back a buffer, which commands may still be using. Never waits or fails. */
  void giveBack(Block block) {
    synchronized (this) {
      if (closed) {
        return;
      }
      kept.add(block);
      keptBytes += block.capacity;
      unusable += block.isShared ? 1 : 0;
      memory.pressure.addLive(-block.capacity);
      resources.setHelper(block.buffer, true);
    }
    if (hasSurplus() && !tryTrim(false) && trimming.compareAndSet(false, true)) {
      Watcher.add(new Trim());
    }
  }

  synchronized long keptBytes() {
    return keptBytes;
  }

  /**
   * Releases the surplus, or all, if that is possible at once. Returns false if a later try would
   * release more. A failure of the driver is only logged: the caller may be giving back several
   * buffers, or be at work in another context.
   */
  boolean tryTrim(boolean all) {
    if (!timelines.tryLock()) {
      return false;
    }
    try {
      if (timelines.areIdle() || !device.isNvidia()) {
        release(removeSurplus(all));
      }
      return !hasSurplus();
    } catch (KilnException e) {
      if (hasWarned.compareAndSet(false, true)) {
        Log.warn("Could not free the memory of closed arrays on " + device.name() + ".", e);
      }
      return true;
    } finally {
      timelines.unlock();
    }
  }

  /** Stops pooling. The caller releases the buffers, with the context's other objects. */
  synchronized void close() {
    closed = true;
    memory.remove(this);
    memory.pressure.addLive(keptBytes - heldBytes);
    kept.clear();
    keptBytes = 0;
    unusable = 0;
  }

  /** Notes that the buffers of a closed pool have been released. */
  synchronized void noteReleased() {
    memory.unhold(heldBytes);
    heldBytes = 0;
  }

  /**
   * Reclaims and retries for as long as there is hope. Other threads, other contexts and the driver
   * itself give memory back in their own time.
   */
  private Block create(long bytes, long capacity, boolean zeroed, Timeline preferred) {
    try {
      return tryCreate(capacity, zeroed, preferred);
    } catch (AllocationFailure first) {
      Ownership.collect();
      reclaim();
    }
    Deadline forOthers = Deadline.after(OTHERS_TIME);
    Deadline forDriver = Deadline.after(DRIVER_TIME);
    try (Waiter waiter = new Waiter(timelines, Deadline.NONE)) {
      while (true) {
        if (memory.holdsUnused()) {
          forDriver = Deadline.after(DRIVER_TIME);
        }
        boolean isLast = forOthers.remainingNanos() <= 0 || forDriver.remainingNanos() <= 0;
        try {
          return tryCreate(capacity, zeroed, preferred);
        } catch (AllocationFailure e) {
          if (isLast || !memory.couldHold(capacity)) {
            KilnException failure = exhausted(bytes, "Close the arrays that are no longer needed.");
            failure.initCause(e);
            throw failure;
          }
        }
        waiter.pause(Waiter.Pace.CPU);
        reclaim();
      }
    }
  }

  private void reclaim() {
    timelines.await(Deadline.NONE);
    trim(true);
    memory.emptyIdlePools();
  }

  private Block tryCreate(long capacity, boolean zeroed, Timeline preferred) {
    if (!memory.tryHold(capacity)) {
      throw new AllocationFailure("The device has " + memory.size + " bytes for all contexts");
    }
    Block block;
    try {
      block =
          new Block(
              resources.own(resources.driver.createBuffer(resources.context, capacity)),
              capacity,
              timelines.traits);
    } catch (RuntimeException | Error e) {
      memory.unhold(capacity);
      throw e;
    }
    synchronized (this) {
      heldBytes += capacity;
      memory.pressure.addLive(capacity);
    }
    try {
      // A GPU's driver allocates at the first use, and only then says that there is no room.
      zero(block, zeroed ? capacity : device.discrete() ? GRANULE : 0, preferred);
      return block;
    } catch (RuntimeException | Error e) {
      block.isShared = true;
      giveBack(block);
      throw e;
    }
  }

  private void zero(Block block, long bytes, Timeline preferred) {
    if (bytes > 0) {
      Timeline line = timelines.lockPrompt(preferred, Deadline.NONE);
      try {
        block.fill(resources.driver, line, 0, bytes, 0, Integer.BYTES);
      } finally {
        timelines.unlock();
      }
    }
  }

  private synchronized @Nullable Block reuse(long capacity) {
    for (int i = kept.size() - 1; i >= 0; i--) {
      Block block = kept.get(i);
      if (block.capacity >= capacity
          && block.capacity <= capacity + capacity / 8
          && !block.isShared
          && block.uses.areOver()) {
        kept.remove(i);
        keptBytes -= block.capacity;
        memory.pressure.addLive(block.capacity);
        resources.setHelper(block.buffer, false);
        return block;
      }
    }
    return null;
  }

  /** Releases even if other threads keep the device busy, and so where an interrupt can reach. */
  private void trim(boolean all) {
    List<Block> surplus = removeSurplus(all);
    if (!surplus.isEmpty()) {
      new Errand<Boolean>("the driver of " + device.name() + " to free memory") {
        @Override
        protected Boolean run() {
          release(surplus);
          return true;
        }
      }.call();
    }
  }

  private synchronized List<Block> removeSurplus(boolean all) {
    List<Block> surplus = new ArrayList<>();
    for (Iterator<Block> iterator = kept.iterator(); iterator.hasNext(); ) {
      Block block = iterator.next();
      if ((all || block.isShared || exceeds(1)) && block.uses.areOver()) {
        iterator.remove();
        keptBytes -= block.capacity;
        heldBytes -= block.capacity;
        unusable -= block.isShared ? 1 : 0;
        surplus.add(block);
      }
    }
    return surplus;
  }

  private void release(List<Block> blocks) {
    Failures failures = new Failures();
    for (Block block : blocks) {
      failures.run(() -> resources.release(block.buffer));
      memory.unhold(block.capacity);
    }
    failures.throwFirst();
  }

  private synchronized boolean hasSurplus() {
    return unusable > 0 || exceeds(1);
  }

  private synchronized boolean exceeds(int times) {
    return kept.size() > times * MAX_KEPT || keptBytes > times * (memory.size / KEPT_DIVISOR);
  }

  private KilnException exhausted(long bytes, String advice) {
    return arena.exhausted(device.name(), bytes, advice);
  }

  /** Releases the surplus once the device allows it. */
  private final class Trim implements Chore {
    @Override
    public boolean isDue() {
      return (!device.isNvidia() || timelines.areIdle()) && hasFreeable();
    }

    @Override
    public void run() {
      trimming.set(false);
      if (!tryTrim(false) && trimming.compareAndSet(false, true)) {
        Watcher.add(this);
      }
    }

    private boolean hasFreeable() {
      timelines.areIdle();
      synchronized (BufferPool.this) {
        return !hasSurplus()
            || kept.stream()
                .anyMatch(block -> (block.isShared || exceeds(1)) && block.uses.areOver());
      }
    }
  }
}
