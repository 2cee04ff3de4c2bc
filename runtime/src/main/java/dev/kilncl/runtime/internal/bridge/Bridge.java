package dev.kilncl.runtime.internal.bridge;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceQueue;
import dev.kilncl.runtime.DeviceValue;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lets launchers and algorithms reach into contexts and arrays without a public method. */
@SuppressWarnings("exports") // The algorithms use only Workspace.
public abstract class Bridge {
  private static volatile @Nullable Bridge instance;

  protected Bridge() {}

  /** Called as {@code DeviceContext} is initialised, and so before any context or array exists. */
  public static void install(Bridge bridge) {
    instance = bridge;
  }

  public static Bridge get() {
    return Objects.requireNonNull(instance);
  }

  /** Returns the backend of a handle, or throws if the handle is closed. */
  public abstract Backend backend(DeviceContext context);

  /** Returns the backend of a queue, or throws if the queue or its context is closed. */
  public abstract Backend backend(DeviceQueue queue);

  /** Returns what a handle refers to, or null if it is closed. */
  public abstract @Nullable Resident resident(DeviceValue<?> value);

  public abstract WorkQueue workQueue(DeviceQueue queue);

  /** Takes a reference to an array's storage, or returns null if the array is closed. */
  public abstract @Nullable Span tryAcquire(DeviceArray array);

  public abstract Workspace workspace(DeviceContext context);

  public abstract Workspace workspace(DeviceQueue queue);
}
