package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.process.Exit;
import dev.kilncl.runtime.internal.waiting.Deadline;

/** A context on an OpenCL device, with one in-order queue. */
public final class OpenClBackend extends Backend implements Exit.Drainable {
  private static final int MAX_CONCURRENT_REDUCTIONS = 8;

  /** Buffers come in multiples of this: OpenCL has no empty buffer, and zeroing goes by words. */
  private static final long GRANULE = 16;

  final DeviceInfo device;
  final Staging staging;
  final LaunchLog log;
  final Resources resources;
  final Pool<Handle> partials;

  /** Borrowed after {@link #partials}, never before. */
  final Pool<Handle> filled;

  private final ProgramCache programs;

  private OpenClBackend(Driver driver) {
    device = driver.info();
    resources = new Resources(driver);
    programs = new ProgramCache(resources);
    staging = new Staging(resources);
    log = new LaunchLog(resources, staging, ledger());
    partials = pool(Shares.POOLED_BYTES);
    filled = pool((long) Geometry.MAX_PARTIALS * Integer.BYTES);
  }

  private Pool<Handle> pool(long bytes) {
    return new Pool<>(MAX_CONCURRENT_REDUCTIONS) {
      @Override
      Handle create() {
        return resources.newBuffer(bytes, false);
      }
    };
  }

  public static Backend open(Driver driver) {
    OpenClBackend backend = new OpenClBackend(driver);
    Exit.add(backend);
    return backend;
  }

  @Override
  public Executable link(CompiledKernel kernel) {
    return new OpenClKernel(this, kernel, programs.entries(kernel));
  }

  @Override
  public long programsBuilt() {
    return programs.programsBuilt();
  }

  @Override
  public long liveHandles() {
    return resources.count();
  }

  @Override
  protected BufferStorage newStorage(ValueType type, int length, boolean zeroed) {
    long bytes = (long) length * type.bytes();
    if (bytes > device.maxAllocationBytes()) {
      throw new KilnException(
          "An array of "
              + bytes
              + " bytes is too large for "
              + device.name()
              + ", which allows "
              + device.maxAllocationBytes()
              + ". Split the array.");
    }
    Handle buffer;
    try {
      buffer = resources.newBuffer(Geometry.ceilDiv(Math.max(bytes, 1), GRANULE) * GRANULE, zeroed);
    } catch (KilnException e) {
      throw new KilnException(
          "Could not allocate "
              + bytes
              + " bytes on "
              + device.name()
              + ", with "
              + arena().liveBytes()
              + " in use: "
              + e.getMessage(),
          e);
    }
    BufferStorage storage = new BufferStorage(arena(), type, length, buffer, resources, staging);
    arena().add(storage);
    return storage;
  }

  @Override
  protected void settle() {
    log.settle();
  }

  @Override
  protected void drain() {
    // Replaying a fault enqueues the zeroing of its record, after the read that was waited for.
    if (!log.settle() || !ledger().isEmpty()) {
      waitForQueue();
    }
  }

  @Override
  public boolean drain(Deadline deadline) {
    if (!tryEnter()) {
      return false;
    }
    try {
      waitForQueue();
      return true;
    } finally {
      exit();
    }
  }

  void waitForQueue() {
    resources.driver.finish(resources.queue);
  }

  @Override
  protected void dispose() {
    Exit.remove(this);
    try {
      staging.close();
    } finally {
      resources.releaseAll();
    }
  }
}
