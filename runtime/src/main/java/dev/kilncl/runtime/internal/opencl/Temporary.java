package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.Rows;
import dev.kilncl.runtime.internal.element.ValueType;
import org.jspecify.annotations.Nullable;

/** The device's copy of one Java array, for one launch. */
final class Temporary {
  /**
   * What a launch does with the array, through all the parameters that it is passed for.
   *
   * @param overwritten whether it writes every element
   * @param own whether each index touches only the primitive of its own number
   */
  record Use(boolean read, boolean written, boolean overwritten, boolean own) {}

  final Use use;

  private final OpenClBackend backend;
  private final Timeline line;
  private final HostArray array;
  private final boolean references;
  private final BufferStorage storage;

  /** A flag for each element that the kernel writes, where the old ones cannot be uploaded. */
  private @Nullable BufferStorage flags;

  private Object @Nullable [] decoded;

  Temporary(OpenClBackend backend, Timeline line, HostArray array, ValueType type, Use use) {
    this.line = line;
    this.backend = backend;
    this.array = array;
    this.use = use;
    references = type instanceof ReferenceType;
    ValueType layout =
        array.isNested() && type instanceof ElementType element
            ? new Rows(element, array.rowLength())
            : type;
    storage = backend.newStorage(layout, array.count(), false, line);
  }

  Block block() {
    return storage.block;
  }

  @Nullable Block flags() {
    return flags == null ? null : flags.block;
  }

  /** Returns whether the old elements can matter. */
  boolean goesUp() {
    return use.read() || (use.written() && !use.overwritten());
  }

  /** Uploads the whole array, or else sees that the elements which are not written stay. */
  void copyIn() {
    if (use.read() || (goesUp() && array.firstNull() == null)) {
      upload();
    } else if (goesUp()) {
      flags = backend.newStorage(ElementType.BOOLEAN, array.count(), true, line);
    }
  }

  /** Returns the elements that a range of indices touches in an array that is their own. */
  Route route(int first, int count) {
    return new Route(storage.type(), array.array(), 0, block(), 0, array.count())
        .part(first, count);
  }

  /** Counts what has travelled along such routes. */
  void countTraffic(int extent) {
    int count = Math.min(extent, array.count());
    storage.countUpload(goesUp() ? count : 0);
    storage.countDownload(comesBack() ? count : 0);
  }

  private void upload() {
    storage.upload(
        references && array.isNested() ? array.flatten() : elements(), 0, 0, array.count());
  }

  boolean comesBack() {
    return use.written() && array.count() > 0;
  }

  /** Downloads records or enums, which can be refused, without changing the Java array. */
  void decode() {
    if (!references) {
      return;
    }
    Object[] values = array.flatten();
    if (flags != null) {
      boolean[] stored = new boolean[values.length];
      flags.download(stored, 0, 0, stored.length);
      for (int i = 0; i < values.length; i++) {
        if (!stored[i]) {
          values[i] = ReferenceType.SKIP;
        }
      }
    }
    storage.download(values, 0, 0, values.length);
    decoded = values;
  }

  /** Changes the Java array. */
  void commit() {
    if (decoded != null) {
      array.assign(decoded);
    } else {
      storage.download(elements(), 0, 0, array.count());
    }
  }

  void release() {
    storage.release();
    if (flags != null) {
      flags.release();
    }
  }

  private Object elements() {
    return array.isNested() ? array.rows() : array.array();
  }
}
