package dev.kilncl.runtime.internal.memory;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * How much of a device's memory is in arrays that have not been released.
 *
 * <p>The collector sees only an array's small Java handle, so dropped arrays could fill the device
 * while the heap stays idle. Hence a collection is forced whenever the live arrays have grown by a
 * quarter of what was free: after the last one, or when they were fewest since.
 */
public final class Pressure {
  private final long size;
  private final AtomicLong live = new AtomicLong();
  private final ReentrantLock collecting = new ReentrantLock();
  private volatile long collectAbove;

  /** The least that has been live since the last collection. */
  private final AtomicLong least = new AtomicLong();

  public Pressure(long size) {
    this.size = size;
    collectAbove = size / 4;
  }

  public long liveBytes() {
    return live.get();
  }

  public void addLive(long bytes) {
    long now = live.addAndGet(bytes);
    long known = least.get();
    while (now < known && !least.compareAndSet(known, now)) {
      known = least.get();
    }
  }

  /** Looks for dropped arrays if so many more bytes make it time to. */
  public void anticipate(long bytes) {
    if (isDue(bytes)) {
      collecting.lock();
      try {
        if (isDue(bytes)) {
          Ownership.collect();
          least.set(live.get());
          collectAbove = grown(live.get() + bytes);
        }
      } finally {
        collecting.unlock();
      }
    }
  }

  private boolean isDue(long bytes) {
    long now = live.get();
    // The second test leaves the request out, or each large temporary array would cost a
    // collection.
    return now > 0 && (now + bytes > collectAbove || now > grown(least.get()));
  }

  private long grown(long bytes) {
    return bytes + Math.max((size - bytes) / 4, size / 16);
  }
}
