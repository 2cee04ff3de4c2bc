package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.Backend;

/** A snapshot of a context's counters. Later releases may add more. */
public final class ContextStats {
  private final long programsBuilt;
  private final long diskCacheHits;
  private final long liveHandles;
  private final long pooledBytes;
  private final long deviceBytes;
  private final long bytesUploaded;
  private final long bytesDownloaded;

  ContextStats(Backend backend) {
    Backend.Counters counters = backend.counters();
    programsBuilt = counters.programsBuilt();
    diskCacheHits = counters.diskCacheHits();
    liveHandles = counters.liveHandles();
    pooledBytes = counters.pooledBytes();
    deviceBytes = backend.arena().liveBytes();
    bytesUploaded = backend.arena().bytesUploaded();
    bytesDownloaded = backend.arena().bytesDownloaded();
  }

  /** Returns how many programs the driver has built from source. The JVM device builds none. */
  public long programsBuilt() {
    return programsBuilt;
  }

  /** Returns how many programs came from Kiln's disk cache in place of a build. */
  public long diskCacheHits() {
    return diskCacheHits;
  }

  /**
   * Returns how many driver objects the context holds: itself, its queues, programs, kernels and
   * arrays. Its bounded stock of events, further kernel objects and reusable buffers is left out.
   * On the JVM device it counts the arrays.
   */
  public long liveHandles() {
    return liveHandles;
  }

  /** Returns the size of the elements of all device arrays, and of running launches' copies. */
  public long deviceBytes() {
    return deviceBytes;
  }

  /**
   * Returns the size of the closed arrays' memory that the context keeps for reuse.
   *
   * <p>The pool keeps up to 256 buffers and 1/16 of the device's memory. A reused buffer is zeroed
   * or overwritten before anything can read it. The surplus is freed once the device is done with
   * it, on NVIDIA's driver once the context is idle. If twice the bound is waiting, allocation
   * waits too.
   */
  public long pooledBytes() {
    return pooledBytes;
  }

  /** Returns the size of all array elements copied to the device so far. */
  public long bytesUploaded() {
    return bytesUploaded;
  }

  /** Returns the size of all array elements copied from the device so far. */
  public long bytesDownloaded() {
    return bytesDownloaded;
  }

  @Override
  public String toString() {
    return "ContextStats[programsBuilt="
        + programsBuilt
        + ", diskCacheHits="
        + diskCacheHits
        + ", liveHandles="
        + liveHandles
        + ", deviceBytes="
        + deviceBytes
        + ", pooledBytes="
        + pooledBytes
        + ", bytesUploaded="
        + bytesUploaded
        + ", bytesDownloaded="
        + bytesDownloaded
        + "]";
  }
}
