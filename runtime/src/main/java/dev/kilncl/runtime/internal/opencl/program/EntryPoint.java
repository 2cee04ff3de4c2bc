package dev.kilncl.runtime.internal.opencl.program;

import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.queue.Resources;
import dev.kilncl.runtime.internal.term.Memo;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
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

  private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;

  public final int groupLimit;

  private final Resources resources;
  private final Handle program;
  private final String name;
  private final KernelObject general;

  /** By hash, with the one that has been idle longest first. */
  private final Map<Long, KernelObject> dedicated = new LinkedHashMap<>(16, 0.75f, true);

  /** The hashes for which arguments had to be set. */
  private final Memo<Long, Boolean> missed = new Memo<>(1);

  // The arguments of the next launch.
  private final int[] sizes;
  private final long[] scalars;
  private final @Nullable Handle[] buffers;
  private final @Nullable DeviceBuffer[] arrays;
  private final boolean[] rotates;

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
    sizes = new int[arguments];
    scalars = new long[arguments];
    buffers = new Handle[arguments];
    arrays = new DeviceBuffer[arguments];
    rotates = new boolean[arguments];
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

  public void setScalar(int position, int bytes, long bits) {
    sizes[position] = bytes;
    scalars[position] = bits;
  }

  public void setBuffer(int position, @Nullable Handle buffer) {
    buffers[position] = buffer;
    arrays[position] = null;
  }

  /** Sets the buffer of one of the user's arrays. Only those tell launches apart. */
  public void setArray(int position, DeviceBuffer buffer) {
    buffers[position] = buffer.handle;
    arrays[position] = buffer;
  }

  /** Says that a scalar differs even between launches that the user makes alike. */
  public void ignore(int position) {
    rotates[position] = true;
  }

  /** Enqueues a launch with the arguments that have been set, and returns its event if asked to. */
  public @Nullable Handle launch(Handle queue, long[] global, long[] local, boolean event) {
    long arraysHash = 1;
    long scalarsHash = 1;
    for (int i = 0; i < sizes.length; i++) {
      DeviceBuffer array = arrays[i];
      if (array != null) {
        arraysHash = (arraysHash + System.identityHashCode(array) + array.generation) * MIXER;
      } else if (!rotates[i]) {
        scalarsHash = (scalarsHash + scalars[i]) * MIXER;
      }
    }
    long argumentsHash = Long.rotateLeft(arraysHash, Integer.SIZE) + scalarsHash;
    KernelObject object = choose(arraysHash, argumentsHash);
    object.set(sizes, scalars, buffers);
    object.arraysHash = arraysHash;
    object.argumentsHash = argumentsHash;
    return resources.driver.launch(queue, object.handle, global, local, event);
  }

  private KernelObject choose(long arraysHash, long argumentsHash) {
    if (general.argumentsHash == argumentsHash) {
      return general;
    }
    KernelObject near = dedicated.get(arraysHash);
    near = near == null ? general : near;
    KernelObject best = near.argumentsHash == argumentsHash ? near : dedicated.get(argumentsHash);
    if (best != null) {
      return best;
    }
    Long hash = near == general && general.arraysHash != arraysHash ? arraysHash : argumentsHash;
    if (missed.get(hash) == null) {
      missed.put(hash, true);
      return near;
    }
    Iterator<KernelObject> idle = dedicated.values().iterator();
    KernelObject own = idle.hasNext() ? idle.next() : null;
    if (own != null && (own.hasClosedArray() || dedicated.size() >= Memo.MOST)) {
      idle.remove();
    } else {
      Handle handle = resources.ownHelper(resources.driver.createKernel(program, name));
      own = new KernelObject(resources.driver, handle, sizes.length);
    }
    own.dedicateTo(arrays);
    dedicated.put(hash, own);
    return own;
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
