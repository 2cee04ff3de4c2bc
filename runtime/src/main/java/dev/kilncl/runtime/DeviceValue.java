package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.memory.Ownership;
import java.lang.ref.Reference;

/**
 * A nested array, an array of enums, a record that holds arrays or an array of such records, in a
 * device's memory. A launcher takes it where the kernel takes a {@code T}. Kernels may write the
 * elements of its arrays, but its lengths and its records stay as they are.
 *
 * <p>{@link DeviceContext#uploadValue} makes one, and so does an array's {@code reshape}. The
 * lengths given to that must multiply to the array's, or it throws {@link
 * IllegalArgumentException}. Handles, order and faults are as for a {@link DeviceArray}.
 *
 * @param <T> the Java type
 */
public final class DeviceValue<T> implements AutoCloseable {
  final Resident resident;
  private final Home home;
  private final Ownership ownership;

  /** Takes over one reference. */
  DeviceValue(Home home, Resident resident) {
    this.home = home;
    this.resident = resident;
    ownership = new Ownership(this, resident, home.scope());
  }

  /**
   * Returns a copy, in new arrays and records. It has exactly the device's values, whatever a
   * record's constructor makes of them.
   *
   * @throws KilnException if the constructor of a record that holds arrays throws, or changes a
   *     length
   */
  @SuppressWarnings("unchecked") // It was made from a T.
  public T download() {
    acquire();
    try {
      return (T) resident.download(home.core().backend);
    } finally {
      resident.release();
      Reference.reachabilityFence(this);
    }
  }

  /** Returns a new handle to the same value, closed on its own and by no scope. */
  public DeviceValue<T> retain() {
    acquire();
    return new DeviceValue<>(home.unscoped(), resident);
  }

  /** Returns whether this handle has been closed. */
  public boolean isClosed() {
    return ownership.isClosed();
  }

  /** Gives up this handle's reference, without waiting. Further calls do nothing. */
  @Override
  public void close() {
    ownership.close();
  }

  @Override
  public String toString() {
    return resident.structure.javaType.getSimpleName() + " on " + home.core().device.name();
  }

  boolean isUsable() {
    return !ownership.isClosed() && !home.core().isClosed();
  }

  private void acquire() {
    try {
      if (!isUsable() || !resident.tryRetain()) {
        throw new IllegalStateException(
            home.core().isClosed() ? "The value's context is closed" : "The value is closed");
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
