package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.memory.Ownership;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * What all contexts of this JVM hold of one device's memory.
 *
 * <p>The collector sees only an array's small Java handle, so dropped arrays could fill the device
 * while the heap stays idle. Hence a collection is forced whenever the live arrays have grown by a
 * quarter of what the last one left free.
 */
public final class DeviceMemory {
  final long size;

  private final AtomicLong held = new AtomicLong();
  private final AtomicLong live = new AtomicLong();
  private final Set<BufferPool> pools = ConcurrentHashMap.newKeySet();
  private final ReentrantLock collecting = new ReentrantLock();
  private volatile long collectAbove;

  public DeviceMemory(long size) {
    this.size = size;
    collectAbove = size / 4;
  }

  void add(BufferPool pool) {
    pools.add(pool);
  }

  void remove(BufferPool pool) {
    pools.remove(pool);
  }

  /** Claims room for a new buffer. A CPU's driver would rather let the system kill the process. */
  boolean tryHold(long bytes) {
    if (held.addAndGet(bytes) > size) {
      held.addAndGet(-bytes);
      return false;
    }
    return true;
  }

  void unhold(long bytes) {
    held.addAndGet(-bytes);
  }

  void addLive(long bytes) {
    live.addAndGet(bytes);
  }

  /** Looks for dropped arrays if so many more bytes make it time to. */
  void anticipate(long bytes) {
    if (isDue(bytes)) {
      collecting.lock();
      try {
        if (isDue(bytes)) {
          Ownership.collect();
          long needed = live.get() + bytes;
          collectAbove = needed + Math.max((size - needed) / 4, size / 16);
        }
      } finally {
        collecting.unlock();
      }
    }
  }

  /** Frees what other contexts have pooled, where that takes no waiting. */
  void emptyIdlePools() {
    for (BufferPool pool : pools) {
      pool.tryTrim(true);
    }
  }

  private boolean isDue(long bytes) {
    long now = live.get();
    return now > 0 && now + bytes > collectAbove;
  }
}
