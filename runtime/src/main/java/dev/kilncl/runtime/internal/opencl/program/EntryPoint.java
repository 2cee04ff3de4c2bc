package dev.kilncl.runtime.internal.opencl.program;

import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.queue.Resources;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@code kernel} function of a built program. Used only under the lock of the queues.
 *
 * <p>Setting arguments costs a driver a large part of a launch. So arguments that come again get a
 * kernel object of their own: first each set of arrays, and then each set of scalars with those.
 * Hashes only choose the object, which compares the arguments themselves.
 */
public final class EntryPoint {
  /** PoCL has other code for grids of this many work-items, along any dimension. */
  private static final long SMALL_GRID = 65_535;

  /** More than the ways in which a program launches one kernel again and again. */
  private static final int MOST_OBJECTS = 4096;

  private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;

  public final int groupLimit;

  private final Resources resources;
  private final Handle program;
  private final String name;
  private final KernelObject general;

  /** By hash, in the order in which they are asked whether they are still needed. */
  private final Map<Long, KernelObject> dedicated = new LinkedHashMap<>();

  /** The hashes for which arguments had to be set. */
  private final Set<Long> missed = new HashSet<>();

  /** The shapes that have been launched. Null unless the driver compiles a kernel for each. */
  private final @Nullable Set<Long> shapes;

  private volatile boolean hasRefused;

  EntryPoint(Resources resources, Handle program, String name, int arguments) {
    this.resources = resources;
    this.program = program;
    this.name = name;
    Driver driver = resources.driver;
    general =
        new KernelObject(driver, resources.own(driver.createKernel(program, name)), arguments);
    try {
      groupLimit = driver.groupLimit(general.handle);
    } catch (RuntimeException e) {
      resources.release(general.handle);
      throw e;
    }
    shapes = driver.info().isPocl() ? new HashSet<>() : null;
  }

  /**
   * Returns whether the driver has refused a group that is larger than the limit which it reports.
   */
  public boolean hasRefused() {
    return hasRefused;
  }

  public void noteRefusal() {
    hasRefused = true;
  }

  /** Enqueues a launch, and returns its event if asked to. */
  public @Nullable Handle launch(
      Handle queue, Arguments arguments, long[] global, long[] local, boolean event) {
    long arraysHash = 1;
    long scalarsHash = 1;
    for (int i = 0; i < arguments.sizes.length; i++) {
      DeviceBuffer array = arguments.arrays[i];
      if (array != null) {
        arraysHash = (arraysHash + array.number) * MIXER;
      } else if (i != arguments.rotating) {
        scalarsHash = (scalarsHash + arguments.scalars[i]) * MIXER;
      }
    }
    long argumentsHash = (arraysHash ^ (arraysHash >>> Integer.SIZE)) * MIXER + scalarsHash;
    KernelObject object =
        general.argumentsHash == argumentsHash
            ? general
            : choose(arguments, arraysHash, argumentsHash);
    object.set(arguments);
    object.arraysHash = arraysHash;
    object.argumentsHash = argumentsHash;
    return resources.driver.launch(queue, object.handle, global, local, event);
  }

  private KernelObject choose(Arguments arguments, long arraysHash, long argumentsHash) {
    KernelObject near = dedicated.get(arraysHash);
    near = near == null ? general : near;
    KernelObject best = near.argumentsHash == argumentsHash ? near : dedicated.get(argumentsHash);
    if (best != null) {
      return best;
    }
    Long hash = near == general && general.arraysHash != arraysHash ? arraysHash : argumentsHash;
    if (missed.size() >= 2 * MOST_OBJECTS) {
      missed.clear();
    }
    if (missed.add(hash)) {
      return near;
    }
    KernelObject own = takeSpare();
    if (own == null) {
      Handle handle = resources.ownHelper(resources.driver.createKernel(program, name));
      own = new KernelObject(resources.driver, handle, arguments.sizes.length);
    }
    own.dedicateTo(arguments.arrays);
    dedicated.put(hash, own);
    return own;
  }

  /** Returns the next in turn, if its launch cannot come again or there is no room for more. */
  private @Nullable KernelObject takeSpare() {
    if (dedicated.isEmpty()) {
      return null;
    }
    Long hash = dedicated.keySet().iterator().next();
    KernelObject next = Objects.requireNonNull(dedicated.remove(hash));
    if (next.hasClosedArray() || dedicated.size() + 1 == MOST_OBJECTS) {
      return next;
    }
    dedicated.put(hash, next);
    return null;
  }

  /** Notes a launch, and returns whether the driver may compile for it, after the enqueue. */
  public boolean isFirstOfShape(long[] global, long[] local) {
    if (shapes == null) {
      return false;
    }
    long shape = 0;
    for (int d = 0; d < local.length; d++) {
      shape = (shape << 20) + (local[d] << 1) + (global[d] < SMALL_GRID ? 0 : 1);
    }
    return shapes.add(shape);
  }
}
