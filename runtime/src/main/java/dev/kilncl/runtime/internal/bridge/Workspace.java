package dev.kilncl.runtime.internal.bridge;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceQueue;
import java.util.function.Function;

/** A context or one of its queues, as the place where a library launches and keeps temporaries. */
public interface Workspace {
  /** Throws if the handle is closed. */
  static Workspace of(DeviceContext context) {
    return Bridge.get().workspace(context);
  }

  /** Throws if the queue is closed. */
  static Workspace of(DeviceQueue queue) {
    return Bridge.get().workspace(queue);
  }

  Device device();

  /** Throws if the context's handle or the queue is closed. */
  boolean owns(DeviceArray array);

  /** Takes a launcher's two factories. */
  <L> L launcher(Function<DeviceContext, L> onContext, Function<DeviceQueue, L> onQueue);

  /** Makes an array of primitives, whose elements are any until they are written. */
  <A extends DeviceArray> A reserve(Class<A> type, int length);

  /** Enqueues the zeroing of an array of primitives. */
  void clear(DeviceArray array);

  /** Enqueues a copy between arrays of one type and length. */
  void copy(DeviceArray from, DeviceArray to);
}
