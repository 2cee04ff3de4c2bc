package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.Primitives;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.Rows;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.context.BufferStorage;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.transfer.TransferRange;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The device's copy of one Java array, for one launch.
 *
 * <p>Other threads may write the elements that the kernel does not, so those are never stored back.
 * Unless it provably writes all that it touches, the result is compared with a snapshot of what
 * went up.
 */
final class JavaArrayCopy {
  /**
   * What a launch does with the array, through all the parameters that it is passed for.
   *
   * @param from the first of the innermost elements that it can touch
   * @param to the end of those
   * @param overwritten whether it writes every one of them
   * @param own whether each index touches only the primitive of its own number
   */
  record Use(int from, int to, boolean read, boolean written, boolean overwritten, boolean own) {
    int count() {
      return to - from;
    }

    Use and(Use other) {
      int start = Math.min(from, other.from);
      int end = Math.max(to, other.to);
      return new Use(
          start,
          end,
          read || other.read,
          written || other.written,
          (overwritten && count() == end - start)
              || (other.overwritten && other.count() == end - start),
          own && other.own);
    }
  }

  /** Up to this size, a snapshot on the host costs less than the commands for one on the device. */
  private static final long FEW_BYTES = 256 << 10;

  final Use use;
  private final HostArray array;
  private final OpenClContext context;
  private final CommandQueue queue;
  private final boolean references;
  private final BufferStorage storage;

  /** A flag for each element that the kernel writes, where the old ones cannot be uploaded. */
  private @Nullable BufferStorage flags;

  // The snapshot: of many primitives on the device, and of few, or of records or enums, here.
  private @Nullable BufferStorage snapshot;
  private byte @Nullable [] oldBytes;
  private Object @Nullable [] oldValues;
  private Object @Nullable [] newValues;

  JavaArrayCopy(
      OpenClContext context, CommandQueue queue, HostArray array, ValueType type, Use use) {
    this.queue = queue;
    this.context = context;
    this.array = array;
    this.use = use;
    references = type instanceof ReferenceType;
    ValueType layout =
        array.isNested() && type instanceof ElementType element
            ? new Rows(element, array.nesting())
            : type;
    storage = context.allocate(layout, array.count(), false, queue);
  }

  DeviceBuffer buffer() {
    return storage.buffer;
  }

  @Nullable DeviceBuffer flags() {
    return flags == null ? null : flags.buffer;
  }

  /** Returns whether the old elements can matter. */
  boolean goesUp() {
    return use.read() || (use.written() && !use.overwritten());
  }

  boolean comesBack() {
    return use.written() && use.count() > 0;
  }

  /** Makes room on the device for a snapshot of primitives, if one is needed. */
  void reserveSnapshot() {
    if (needsSnapshot()) {
      snapshot = context.allocate(storage.type, use.count(), false, queue);
    }
  }

  /** Uploads all that the launch can touch, or else sees that it marks what it writes. */
  void copyIn() {
    if (!references) {
      copyPrimitivesIn();
      return;
    }
    oldValues = array.flatten(use.from(), use.to());
    if (use.read() || (goesUp() && hasNoNulls(oldValues))) {
      storage.upload(oldValues, 0, use.from(), use.count());
    } else if (goesUp()) {
      flags = context.allocate(ElementType.BOOLEAN, array.count(), true, queue);
    }
  }

  private void copyPrimitivesIn() {
    TransferRange range = range(0, use.to());
    if (needsSnapshot() && range.bytes() <= FEW_BYTES && range.end() <= Integer.MAX_VALUE) {
      oldBytes = new byte[(int) range.bytes()];
      range.pack(wrap(oldBytes), 0, range.count());
      context.transfers.write(
          ElementType.BYTE, oldBytes, 0, buffer(), (int) range.start(), oldBytes.length, queue);
      storage.countUpload(range.count());
    } else if (goesUp()) {
      reserveSnapshot();
      storage.upload(elements(), use.from(), use.from(), use.count());
      takeSnapshot(0, use.to());
    }
  }

  /** Returns the way up of the primitives from one place on, as far as the launch touches them. */
  TransferRange range(int first, int count) {
    int from = Math.min(Math.max(first, use.from()), use.to());
    int to = (int) Math.max(from, Math.min((long) first + count, use.to()));
    return new TransferRange(storage.type, elements(), from, buffer(), from, to - from);
  }

  /** Returns their way back. */
  TransferRange returnRange(int first, int count) {
    return range(first, count).with(snapshot());
  }

  /** Enqueues a copy of primitives that have gone up, if there is to be a snapshot. */
  void takeSnapshot(int first, int count) {
    TransferRange.Snapshot target = snapshot();
    TransferRange range = range(first, count);
    if (target != null && range.count() > 0) {
      context.log.lock(queue, false);
      try {
        long to = range.start() - target.start();
        target
            .buffer()
            .copy(context.resources.driver, queue, buffer(), range.start(), to, range.bytes());
      } finally {
        context.queues.unlock();
      }
    }
  }

  /** Counts what has travelled along such ranges. */
  void countTraffic(int extent) {
    int count = range(0, extent).count();
    storage.countUpload(goesUp() ? count : 0);
    storage.countDownload(comesBack() ? count : 0);
  }

  /** Downloads records or enums, which can be refused, without changing the Java array. */
  void decode() {
    if (!references) {
      return;
    }
    Object[] values = Objects.requireNonNull(oldValues).clone();
    if (flags != null) {
      boolean[] stored = new boolean[values.length];
      flags.download(stored, 0, use.from(), stored.length);
      for (int i = 0; i < values.length; i++) {
        if (!stored[i]) {
          values[i] = ReferenceType.SKIP;
        }
      }
    }
    storage.download(values, 0, use.from(), values.length);
    newValues = values;
  }

  /** Changes the Java array. */
  void commit() {
    if (newValues != null) {
      array.assign(use.from(), Objects.requireNonNull(oldValues), newValues);
    } else if (oldBytes != null) {
      commitFew(range(0, use.to()), oldBytes);
    } else {
      storage.download(returnRange(0, use.to()));
    }
  }

  void release() {
    storage.release();
    if (flags != null) {
      flags.release();
    }
    if (snapshot != null) {
      snapshot.release();
    }
  }

  private void commitFew(TransferRange range, byte[] before) {
    byte[] now = new byte[before.length];
    context.transfers.read(
        ElementType.BYTE, now, 0, buffer(), (int) range.start(), now.length, queue);
    storage.countDownload(range.count());
    ((Primitives) storage.type)
        .unpackChanges(wrap(now), wrap(before), elements(), use.from(), use.count());
  }

  private boolean hasNoNulls(Object[] values) {
    ReferenceType type = (ReferenceType) storage.type;
    for (Object value : values) {
      if (type.nullPath(value) != null) {
        return false;
      }
    }
    return true;
  }

  private boolean needsSnapshot() {
    return comesBack() && !use.overwritten();
  }

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  private TransferRange.@Nullable Snapshot snapshot() {
    return snapshot == null
        ? null
        : new TransferRange.Snapshot(snapshot.buffer, (long) use.from() * storage.type.bytes());
  }

  private Object elements() {
    return array.isNested() ? array.rows() : array.array();
  }
}
