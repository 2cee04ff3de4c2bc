package dev.kilncl.runtime.internal.memory;

import java.util.concurrent.atomic.AtomicInteger;

/** Something that starts with one reference, and is freed when its last one goes. */
public abstract class Counted implements Ownership.Release {
  private final AtomicInteger references = new AtomicInteger(1);

  protected Counted() {}

  /** Takes a reference, unless the last one has gone. */
  public final boolean tryRetain() {
    int count = references.get();
    while (count > 0 && !references.compareAndSet(count, count + 1)) {
      count = references.get();
    }
    return count > 0;
  }

  /** Takes a further reference, for a caller that holds one. */
  public final void retain() {
    references.incrementAndGet();
  }

  public final void release() {
    if (references.decrementAndGet() == 0) {
      free();
    }
  }

  @Override
  public final void release(boolean dropped) {
    release();
  }

  public final boolean isReleased() {
    return references.get() == 0;
  }

  protected abstract void free();
}
