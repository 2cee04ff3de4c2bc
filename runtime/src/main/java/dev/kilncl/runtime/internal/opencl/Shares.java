package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Fold;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.ValueType;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The buffers in which the groups of one piece of a reduction leave their results. */
final class Shares implements AutoCloseable {
  static final long POOLED_BYTES = (long) Geometry.MAX_PARTIALS * Long.BYTES;

  private final OpenClBackend backend;
  private final Reducer reducer;
  private final int groups;
  private final boolean pooled;
  private final Handle partials;
  private @Nullable Handle filled;

  Shares(OpenClBackend backend, Reducer reducer, int groups) {
    this.backend = backend;
    this.reducer = reducer;
    this.groups = groups;
    long bytes = (long) groups * reducer.type().bytes();
    pooled = bytes <= POOLED_BYTES;
    partials = pooled ? backend.partials.borrow() : backend.resources.newBuffer(bytes, false);
  }

  /** Readies the flags that a combiner needs, since it has no identity for an idle group. */
  void prepare() {
    if (!(reducer instanceof Fold)) {
      filled = backend.filled.borrow();
      Resources resources = backend.resources;
      resources.driver.zero(resources.queue, filled, 0, (long) groups * Integer.BYTES);
    }
  }

  Handle partials() {
    return partials;
  }

  Handle filled() {
    return Objects.requireNonNull(filled);
  }

  /** Waits for the piece, and adds its shares to the reducer. */
  void collect() {
    if (reducer instanceof Fold fold) {
      backend.staging.readInto(fold, partials, groups);
      return;
    }
    int[] flags = new int[groups];
    backend.staging.read(ElementType.INT, flags, filled(), 0, groups);
    ValueType type = reducer.type();
    Object values = type instanceof ReferenceType ? skipping(flags) : type.newArray(groups);
    backend.staging.read(type, values, partials, 0, groups);
    for (int i = 0; i < groups; i++) {
      if (flags[i] != 0) {
        reducer.addBoxed(Array.get(values, i));
      }
    }
  }

  @Override
  public void close() {
    if (filled != null) {
      backend.filled.giveBack(filled);
    }
    if (pooled) {
      backend.partials.giveBack(partials);
    } else {
      backend.resources.release(partials);
    }
  }

  private static Object[] skipping(int[] flags) {
    Object[] values = new Object[flags.length];
    for (int i = 0; i < flags.length; i++) {
      if (flags[i] == 0) {
        values[i] = ReferenceType.SKIP;
      }
    }
    return values;
  }
}
