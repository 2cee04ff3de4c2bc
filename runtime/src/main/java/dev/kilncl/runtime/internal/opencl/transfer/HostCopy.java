package dev.kilncl.runtime.internal.opencl.transfer;

import dev.kilncl.runtime.internal.waiting.Scheduler;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A copy between the host's elements and one staging buffer. A shared one is cut into slices, which
 * its owner and the {@link CopyThreads} take in turn.
 */
final class HostCopy {
  private static final int SLICE_BYTES = 256 << 10;
  private static final long NAP_NANOS = 20_000;

  private static volatile byte[][] made = new byte[1][0];

  private final TransferRange range;
  private final ByteBuffer memory;
  private final boolean packs;
  private final int sliceLength;
  private final int slices;
  private final AtomicInteger taken = new AtomicInteger();
  private final AtomicInteger ended = new AtomicInteger();

  /**
   * Whether a copy thread has failed, as it does on a buffer that is confined to the owner's
   * thread.
   */
  private volatile boolean isSpoiled;

  private HostCopy(TransferRange range, ByteBuffer memory, boolean packs, int sliceLength) {
    this.range = range;
    this.memory = memory;
    this.packs = packs;
    this.sliceLength = sliceLength;
    slices = (range.count() - 1) / sliceLength + 1;
  }

  /** Starts a copy of at least one element. Its owner must {@link #finish} or {@link #cancel}. */
  static HostCopy start(TransferRange range, ByteBuffer memory, boolean packs, boolean isShared) {
    int sliceLength = isShared ? SLICE_BYTES / range.type().bytes() : range.count();
    HostCopy copy = new HostCopy(range, memory, packs, sliceLength);
    if (copy.slices > 1) {
      CopyThreads.offer(copy);
    }
    return copy;
  }

  boolean hasSlices() {
    return taken.get() < slices;
  }

  /** Copies a slice on the owner's thread, and returns false if none was left. */
  boolean work() {
    int slice = take();
    if (slice < 0) {
      return false;
    }
    try {
      copy(slice * sliceLength, sliceLength);
    } finally {
      ended.incrementAndGet();
    }
    return true;
  }

  /** Copies a slice, if one is left, on a copy thread's thread. */
  void help() {
    int slice = take();
    if (slice >= 0) {
      try {
        copy(slice * sliceLength, sliceLength);
      } catch (RuntimeException | Error e) {
        isSpoiled = true;
      } finally {
        ended.incrementAndGet();
      }
    }
  }

  /**
   * Returns whether all is copied. Where a copy thread has failed the owner copies again, so that a
   * failure which is not the thread's reaches the caller.
   */
  boolean finish() {
    if (ended.get() < slices) {
      return false;
    }
    withdraw();
    if (isSpoiled) {
      isSpoiled = false;
      copy(0, range.count());
    }
    return true;
  }

  /** Drops the slices that nobody has begun, and waits for the rest, which never block. */
  void cancel() {
    ended.addAndGet(slices - taken.getAndSet(slices));
    withdraw();
    boolean isInterrupted = false;
    while (ended.get() < slices) {
      isInterrupted |= Thread.interrupted();
      Scheduler.SYSTEM.nap(this, NAP_NANOS);
    }
    if (isInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void withdraw() {
    if (slices > 1) {
      CopyThreads.withdraw(this);
    }
  }

  private int take() {
    for (int slice = taken.get(); slice < slices; slice = taken.get()) {
      if (taken.compareAndSet(slice, slice + 1)) {
        return slice;
      }
    }
    return -1;
  }

  private void copy(int skipped, int most) {
    int length = Math.min(most, range.count() - skipped);
    if (packs) {
      range.pack(memory, skipped, length);
    } else {
      range.unpack(memory, skipped, length);
    }
    if (range.host() instanceof Buffer buffer && buffer.isDirect()) {
      raisePendingError();
    }
  }

  /**
   * After a fault in a mapped file, as when that has been truncated, HotSpot throws at some later
   * call into the VM. Making a nested array of unknown size is such a call.
   */
  private static void raisePendingError() {
    made = new byte[made.length][0];
  }
}
