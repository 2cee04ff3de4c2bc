package dev.kilncl.runtime.internal.memory;

import dev.kilncl.runtime.internal.element.ValueType;
import java.util.concurrent.atomic.AtomicInteger;

/** A block of elements on a device, freed when its last reference goes or its context closes. */
public abstract class Storage implements Ownership.Release {
  private final Arena arena;
  private final ValueType type;
  private final int length;
  private final AtomicInteger references = new AtomicInteger(1);

  protected Storage(Arena arena, ValueType type, int length) {
    this.arena = arena;
    this.type = type;
    this.length = length;
  }

  public final Arena arena() {
    return arena;
  }

  public final ValueType type() {
    return type;
  }

  public final int length() {
    return length;
  }

  /** Takes a reference, unless the last one has gone. */
  public final boolean tryRetain() {
    int count = references.get();
    while (count > 0) {
      int witness = references.compareAndExchange(count, count + 1);
      if (witness == count) {
        return true;
      }
      count = witness;
    }
    return false;
  }

  /** Takes a further reference, for a caller that holds one. */
  public final void retain() {
    references.incrementAndGet();
  }

  public final void release() {
    if (references.decrementAndGet() == 0) {
      arena.free(this);
    }
  }

  @Override
  public final void release(boolean dropped) {
    release();
  }

  public final boolean isReleased() {
    return references.get() == 0;
  }

  /**
   * Copies from a Java array or an NIO buffer, whose position does not count. The source has been
   * read when this returns.
   */
  public final void upload(Object host, int from, int offset, int count) {
    write(host, from, offset, count);
    countUpload(count);
  }

  /** The reverse of {@link #upload}. */
  public final void download(Object host, int to, int offset, int count) {
    read(host, to, offset, count);
    countDownload(count);
  }

  /** Adds elements to the statistics. */
  public final void countUpload(int count) {
    arena.uploaded.addAndGet((long) count * type.bytes());
  }

  public final void countDownload(int count) {
    arena.downloaded.addAndGet((long) count * type.bytes());
  }

  protected final long bytes() {
    return (long) length * type.bytes();
  }

  protected abstract void write(Object host, int from, int offset, int count);

  protected abstract void read(Object host, int to, int offset, int count);

  /** Gives the memory back. Called once. */
  protected abstract void dispose();
}
