package dev.kilncl.runtime.internal.memory;

import dev.kilncl.runtime.internal.element.ValueType;

/** A block of elements on a device, freed when its last reference goes or its context closes. */
public abstract class Storage extends Counted {
  public final Arena arena;
  public final ValueType type;
  public final int length;
  public final long elementBytes;

  protected Storage(Arena arena, ValueType type, int length) {
    this.arena = arena;
    this.type = type;
    this.length = length;
    elementBytes = type.bytes();
  }

  @Override
  protected final void free() {
    arena.free(this);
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
    arena.uploaded.addAndGet(count * elementBytes);
  }

  public final void countDownload(int count) {
    arena.downloaded.addAndGet(count * elementBytes);
  }

  protected final long bytes() {
    return length * elementBytes;
  }

  protected abstract void write(Object host, int from, int offset, int count);

  protected abstract void read(Object host, int to, int offset, int count);

  /** Gives the memory back. Called once. */
  protected abstract void dispose();
}
