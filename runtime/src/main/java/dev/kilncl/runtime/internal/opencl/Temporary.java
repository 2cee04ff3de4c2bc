package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.Rows;
import dev.kilncl.runtime.internal.element.ValueType;
import org.jspecify.annotations.Nullable;

/** The device's copy of one Java array, for one launch. */
final class Temporary {
  private final OpenClBackend backend;
  private final Timeline line;
  private final HostArray array;
  private final boolean references;
  private final boolean written;
  private final BufferStorage storage;

  /** A flag for each element that the kernel writes, where the old ones cannot be uploaded. */
  private @Nullable BufferStorage flags;

  private Object @Nullable [] decoded;

  Temporary(
      OpenClBackend backend, Timeline line, HostArray array, ValueType type, boolean written) {
    this.line = line;
    this.backend = backend;
    this.array = array;
    this.written = written;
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

  void upload() {
    storage.upload(
        references && array.isNested() ? array.flatten() : elements(), 0, 0, array.count());
  }

  /** Sees to it that the elements which the kernel does not write keep their values. */
  void preserve() {
    if (array.firstNull() == null) {
      upload();
    } else {
      flags = backend.newStorage(ElementType.BOOLEAN, array.count(), true, line);
    }
  }

  boolean comesBack() {
    return written && array.count() > 0;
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
