package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Fold;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.ValueType;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The buffers in which the groups of one piece of a reduction leave their results. */
final class Shares implements AutoCloseable {
  static final int FINISH_ARGUMENTS = 2;

  /** The host folds so many sooner than a second launch does, even before its code is compiled. */
  private static final int FEW = Integer.getInteger("few", 64);

  final Block partials;

  private final OpenClBackend backend;
  private final Timeline line;
  private final Reducer reducer;
  private int groups;
  private @Nullable Block filled;

  Shares(OpenClBackend backend, Timeline line, Reducer reducer, int groups) {
    this.backend = backend;
    this.line = line;
    this.reducer = reducer;
    this.groups = groups;
    partials = backend.pool.take((long) groups * reducer.type().bytes(), false, line);
  }

  /** Readies the flags that a combiner needs, since it has no identity for an idle group. */
  void prepare() {
    if (!(reducer instanceof Fold)) {
      filled = backend.pool.take((long) groups * Integer.BYTES, true, line);
    }
  }

  Block filled() {
    return Objects.requireNonNull(filled);
  }

  /** Has the device fold the shares into one, if they are many. Needs the lock. */
  void finish(Entry finish, Geometry oneGroup, String work) {
    if (groups > FEW) {
      Bindings bindings = backend.bindings;
      bindings.clear();
      finish.setBuffer(0, bindings.add(partials, true));
      finish.setScalar(1, Integer.BYTES, groups);
      bindings.launch(line, finish, oneGroup, work);
      groups = 1;
    }
  }

  /** Waits for the piece, and adds its shares to the reducer. */
  void collect() {
    if (reducer instanceof Fold fold) {
      ElementType type = fold.type();
      try (Stage stage = backend.transfers.fetch(partials, 0, groups * type.bytes(), line)) {
        for (int i = 0; i < groups; i++) {
          fold.add(type.bitsAt(stage.memory, i));
        }
      }
      return;
    }
    int[] flags = new int[groups];
    backend.transfers.read(ElementType.INT, flags, 0, filled(), 0, groups, line);
    ValueType type = reducer.type();
    Object values = type instanceof ReferenceType ? skipping(flags) : type.newArray(groups);
    backend.transfers.read(type, values, 0, partials, 0, groups, line);
    for (int i = 0; i < groups; i++) {
      if (flags[i] != 0) {
        reducer.addBoxed(Array.get(values, i));
      }
    }
  }

  @Override
  public void close() {
    try {
      backend.pool.giveBack(partials);
    } finally {
      if (filled != null) {
        backend.pool.giveBack(filled);
      }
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
