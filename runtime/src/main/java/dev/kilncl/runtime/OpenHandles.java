package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.bridge.Bridge;
import dev.kilncl.runtime.internal.bridge.Workspace;
import dev.kilncl.runtime.internal.memory.Span;
import org.jspecify.annotations.Nullable;

/** Opens the public handles to the rest of Kiln. */
final class OpenHandles extends Bridge {
  @Override
  public Backend backend(DeviceContext context) {
    return context.requireOpen().backend;
  }

  @Override
  public Backend backend(DeviceQueue queue) {
    return queue.backend();
  }

  @Override
  public WorkQueue workQueue(DeviceQueue queue) {
    return queue.queue;
  }

  @Override
  public @Nullable Span tryAcquire(DeviceArray array) {
    return !array.ownership.isClosed() && array.span.storage.tryRetain() ? array.span : null;
  }

  @Override
  public @Nullable Resident resident(DeviceValue<?> value) {
    return value.isUsable() ? value.resident : null;
  }

  @Override
  public Workspace workspace(DeviceContext context) {
    return new QueueWorkspace(context);
  }

  @Override
  public Workspace workspace(DeviceQueue queue) {
    return new QueueWorkspace(queue);
  }
}
