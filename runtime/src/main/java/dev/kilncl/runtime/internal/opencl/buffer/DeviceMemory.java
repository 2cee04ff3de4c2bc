package dev.kilncl.runtime.internal.opencl.buffer;

import dev.kilncl.runtime.internal.memory.Pressure;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What all contexts of this JVM hold of one device's memory. */
public final class DeviceMemory {
  final long size;
  final Pressure pressure;

  private final AtomicLong held = new AtomicLong();
  private final Set<BufferPool> pools = ConcurrentHashMap.newKeySet();

  public DeviceMemory(long size) {
    this.size = size;
    pressure = new Pressure(size);
  }

  void add(BufferPool pool) {
    pools.add(pool);
  }

  void remove(BufferPool pool) {
    pools.remove(pool);
  }

  /** Claims room for a new buffer. A CPU's driver would rather let the system kill the process. */
  synchronized boolean tryHold(long bytes) {
    if (held.get() + bytes > size) {
      return false;
    }
    held.addAndGet(bytes);
    return true;
  }

  void unhold(long bytes) {
    held.addAndGet(-bytes);
  }

  /** Returns whether so many bytes fit beside the live arrays. */
  boolean couldHold(long bytes) {
    return pressure.liveBytes() + bytes <= size;
  }

  /** Returns whether some buffers serve no array, and have yet to be released. */
  boolean holdsUnused() {
    return held.get() > pressure.liveBytes();
  }

  /** Frees what other contexts have pooled, where that takes no waiting. */
  void emptyIdlePools() {
    for (BufferPool pool : pools) {
      pool.tryTrim(true);
    }
  }
}
