package dev.kilncl.runtime.internal.memory;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * How much of a device's memory is in arrays that have not been released.
 *
 * <p>The collector sees only an array's small Java handle, so dropped arrays could fill the device
 * while the heap stays idle. Hence a collection is forced whenever the live arrays have grown by a
 * quarter of what the last one left free.
 */
public final class Pressure {
  private final long size;
  private final AtomicLong live = new AtomicLong();
  private final ReentrantLock collecting = new ReentrantLock();
  private volatile long collectAbove;

  public Pressure(long size) {
    this.size = size;
    collectAbove = size / 4;
  }

  public long liveBytes() {
    return live.get();
  }

  public void addLive(long bytes) {
    live.addAndGet(bytes);
  }

  /** Looks for dropped arrays if so many more bytes make it time to. */
  public void anticipate(long bytes) {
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

  private boolean isDue(long bytes) {
    long now = live.get();
    return now > 0 && now + bytes > collectAbove;
  }
}
