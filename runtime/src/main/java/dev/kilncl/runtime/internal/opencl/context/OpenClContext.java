package dev.kilncl.runtime.internal.opencl.context;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.opencl.buffer.BufferPool;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceMemory;
import dev.kilncl.runtime.internal.opencl.fault.LaunchLog;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.opencl.queue.Resources;
import dev.kilncl.runtime.internal.opencl.transfer.Transfers;

/** The parts of one context that its arrays and its launches work with. */
public final class OpenClContext {
  public final Backend backend;
  public final DeviceInfo device;
  public final Resources resources;
  public final Queues queues;
  public final Transfers transfers;
  public final LaunchLog log;
  public final BufferPool pool;
  public final Sharing sharing;

  public OpenClContext(Backend backend, Queues queues, DeviceMemory memory) {
    this.backend = backend;
    this.queues = queues;
    resources = queues.resources;
    device = resources.driver.info();
    transfers = new Transfers(queues);
    log = new LaunchLog(queues, transfers, backend.ledger());
    pool = new BufferPool(queues, memory, backend.arena());
    sharing = new Sharing(this);
  }

  /** Makes an array's memory, with one reference. Its transfers prefer the given queue. */
  public BufferStorage allocate(ValueType type, int length, boolean zeroed, CommandQueue home) {
    DeviceBuffer buffer = pool.take((long) length * type.bytes(), zeroed, home);
    BufferStorage storage = new BufferStorage(this, type, length, buffer, home);
    backend.arena().add(storage);
    return storage;
  }
}
