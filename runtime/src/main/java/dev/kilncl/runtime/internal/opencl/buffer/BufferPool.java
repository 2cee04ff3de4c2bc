package dev.kilncl.runtime.internal.opencl.buffer;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.Failures;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.driver.AllocationFailure;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Ownership;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.opencl.queue.Resources;
import dev.kilncl.runtime.internal.process.DriverTask;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.DeferredTask;
import dev.kilncl.runtime.internal.waiting.Poller;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Makes the buffers of one context, and keeps closed ones for reuse.
 *
 * <p>A buffer is reused or released only once the device is done with it. NVIDIA's driver buffers a
 * release, and launches with it, until the whole context is idle, so there releases wait for that.
 */
public final class BufferPool {
  /** Buffers come in multiples of this: OpenCL has no empty buffer, and zeroing goes by words. */
  private static final long GRANULE = 16;

  private static final int MAX_KEPT = 256;

  /** Kept buffers take up to this part of the device's memory. At twice that, allocation waits. */
  private static final int KEPT_DIVISOR = 16;

  /** How long an allocation waits for other contexts, whose kernels may never end. */
  private static final Duration OTHERS_TIME = Duration.ofSeconds(5);

  /** How long a driver may take to free a buffer that has been released. */
  private static final Duration DRIVER_TIME = Duration.ofMillis(100);

  private final Queues queues;
  private final Resources resources;
  private final DeviceInfo device;
  private final DeviceMemory memory;
  private final Arena arena;
  private final AtomicBoolean trimming = new AtomicBoolean();
  private final AtomicBoolean hasWarned = new AtomicBoolean();

  // Guarded by this. Oldest first.
  private final List<DeviceBuffer> kept = new ArrayList<>();
  private long keptBytes;
  private long heldBytes;
  private int unusable;
  private boolean closed;

  public BufferPool(Queues queues, DeviceMemory memory, Arena arena) {
    this.queues = queues;
    this.memory = memory;
    this.arena = arena;
    resources = queues.resources;
    device = resources.driver.info();
    memory.add(this);
  }

  /** Returns a buffer of zeros, or one whose old contents the caller will never show. */
  public DeviceBuffer take(long bytes, boolean zeroed, CommandQueue preferred) {
    if (bytes > device.maxAllocationBytes()) {
      throw exhausted(
          bytes,
          "It allows " + device.maxAllocationBytes() + " bytes in one array: split the array.");
    }
    long capacity = (Math.max(bytes, 1) + GRANULE - 1) / GRANULE * GRANULE;
    memory.pressure.anticipate(capacity);
    DeviceBuffer buffer = reuse(capacity);
    if (buffer == null && exceeds(2)) {
      queues.await(Deadline.NONE);
      buffer = reuse(capacity);
      trim(false);
    }
    if (buffer == null) {
      return create(bytes, capacity, zeroed, preferred);
    }
    try {
      zero(buffer, zeroed ? capacity : 0, preferred);
      return buffer;
    } catch (RuntimeException | Error e) {
      giveBack(buffer);
      throw e;
    }
  }

  /** Takes back a buffer, which commands may still be using. Never waits or fails. */
  public void giveBack(DeviceBuffer buffer) {
    synchronized (this) {
      if (closed) {
        return;
      }
      buffer.isUnused = true;
      kept.add(buffer);
      keptBytes += buffer.capacity;
      unusable += buffer.isShared ? 1 : 0;
      memory.pressure.addLive(-buffer.capacity);
      resources.setHelper(buffer.handle, true);
    }
    if (hasSurplus() && !tryTrim(false) && trimming.compareAndSet(false, true)) {
      Poller.add(new Trim());
    }
  }

  public synchronized long keptBytes() {
    return keptBytes;
  }

  /**
   * Releases the surplus, or all, if that is possible at once. Returns false if a later try would
   * release more. A failure of the driver is only logged: the caller may be giving back several
   * buffers, or be at work in another context.
   */
  boolean tryTrim(boolean all) {
    if (!queues.tryLock()) {
      return false;
    }
    try {
      if (queues.areIdle() || !device.isNvidia()) {
        release(removeSurplus(all));
      }
      return !hasSurplus();
    } catch (KilnException e) {
      if (hasWarned.compareAndSet(false, true)) {
        Log.warn("Could not free the memory of closed arrays on " + device.name() + ".", e);
      }
      return true;
    } finally {
      queues.unlock();
    }
  }

  /** Stops pooling. The caller releases the buffers, with the context's other objects. */
  public synchronized void close() {
    closed = true;
    memory.remove(this);
    memory.pressure.addLive(keptBytes - heldBytes);
    kept.clear();
    keptBytes = 0;
    unusable = 0;
  }

  /** Notes that the buffers of a closed pool have been released. */
  public synchronized void noteReleased() {
    memory.unhold(heldBytes);
    heldBytes = 0;
  }

  /**
   * Reclaims and retries for as long as there is hope. Other threads, other contexts and the driver
   * itself give memory back in their own time.
   */
  private DeviceBuffer create(long bytes, long capacity, boolean zeroed, CommandQueue preferred) {
    try {
      return tryCreate(capacity, zeroed, preferred);
    } catch (AllocationFailure first) {
      Ownership.collect();
      reclaim();
    }
    Deadline forOthers = Deadline.after(OTHERS_TIME);
    Deadline forDriver = Deadline.after(DRIVER_TIME);
    try (Waiter waiter = new Waiter(queues, Deadline.NONE)) {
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
    queues.await(Deadline.NONE);
    trim(true);
    memory.emptyIdlePools();
  }

  private DeviceBuffer tryCreate(long capacity, boolean zeroed, CommandQueue preferred) {
    if (!memory.tryHold(capacity)) {
      throw new AllocationFailure("The device has " + memory.size + " bytes for all contexts");
    }
    DeviceBuffer buffer;
    try {
      buffer =
          new DeviceBuffer(
              resources.own(resources.driver.createBuffer(resources.context, capacity)),
              capacity,
              queues.traits);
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
      zero(buffer, zeroed ? capacity : device.discrete() ? GRANULE : 0, preferred);
      return buffer;
    } catch (RuntimeException | Error e) {
      buffer.isShared = true;
      giveBack(buffer);
      throw e;
    }
  }

  private void zero(DeviceBuffer buffer, long bytes, CommandQueue preferred) {
    if (bytes > 0) {
      CommandQueue queue = queues.lockPrompt(preferred, Deadline.NONE);
      try {
        buffer.fill(resources.driver, queue, 0, bytes, 0, Integer.BYTES);
      } finally {
        queues.unlock();
      }
    }
  }

  /** Takes the oldest that suits, so that work which comes again finds its kernel objects. */
  private synchronized @Nullable DeviceBuffer reuse(long capacity) {
    DeviceBuffer best = null;
    for (DeviceBuffer buffer : kept) {
      if (buffer.capacity >= capacity
          && buffer.capacity <= capacity + capacity / 8
          && (best == null || buffer.number < best.number)
          && !buffer.isShared
          && buffer.uses.areOver()) {
        best = buffer;
      }
    }
    if (best != null) {
      kept.remove(best);
      keptBytes -= best.capacity;
      best.isUnused = false;
      memory.pressure.addLive(best.capacity);
      resources.setHelper(best.handle, false);
    }
    return best;
  }

  /** Releases even if other threads keep the device busy, and so where an interrupt can reach. */
  private void trim(boolean all) {
    List<DeviceBuffer> surplus = removeSurplus(all);
    if (!surplus.isEmpty()) {
      new DriverTask<Boolean>("the driver of " + device.name() + " to free memory") {
        @Override
        protected Boolean run() {
          release(surplus);
          return true;
        }
      }.call();
    }
  }

  private synchronized List<DeviceBuffer> removeSurplus(boolean all) {
    List<DeviceBuffer> surplus = new ArrayList<>();
    for (Iterator<DeviceBuffer> iterator = kept.iterator(); iterator.hasNext(); ) {
      DeviceBuffer buffer = iterator.next();
      if ((all || buffer.isShared || exceeds(1)) && buffer.uses.areOver()) {
        iterator.remove();
        keptBytes -= buffer.capacity;
        heldBytes -= buffer.capacity;
        unusable -= buffer.isShared ? 1 : 0;
        surplus.add(buffer);
      }
    }
    return surplus;
  }

  private void release(List<DeviceBuffer> buffers) {
    Failures failures = new Failures();
    for (DeviceBuffer buffer : buffers) {
      failures.run(() -> resources.release(buffer.handle));
      memory.unhold(buffer.capacity);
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
  private final class Trim implements DeferredTask {
    @Override
    public boolean isDue() {
      return (!device.isNvidia() || queues.areIdle()) && hasFreeable();
    }

    @Override
    public void run() {
      trimming.set(false);
      if (!tryTrim(false) && trimming.compareAndSet(false, true)) {
        Poller.add(this);
      }
    }

    private boolean hasFreeable() {
      queues.areIdle();
      synchronized (BufferPool.this) {
        return !hasSurplus()
            || kept.stream()
                .anyMatch(buffer -> (buffer.isShared || exceeds(1)) && buffer.uses.areOver());
      }
    }
  }
}
