package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Fold;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The buffers in which the groups of one piece of a reduction leave their results. Where it can,
 * the last kernel writes straight to the host's memory.
 */
final class Shares implements AutoCloseable {
  static final int FINISH_ARGUMENTS = 3;

  /** The host folds so many sooner than a second launch does. */
  private static final int FEW = 640;

  static final int RESULT_BYTES = FEW * Long.BYTES;

  private final OpenClBackend backend;
  private final Timeline line;
  private final Reducer reducer;
  private final boolean isFinished;
  private int groups;
  private @Nullable Stage result;
  private @Nullable Block partials;
  private @Nullable Block filled;

  Shares(OpenClBackend backend, Timeline line, Reducer reducer, int groups, boolean canFinish) {
    this.backend = backend;
    this.line = line;
    this.reducer = reducer;
    this.groups = groups;
    isFinished = canFinish && groups > FEW;
  }

  /** Takes the buffers. A combiner needs flags too, since it has no identity for an idle group. */
  void prepare() {
    if (!(reducer instanceof Fold)) {
      filled = backend.pool.take((long) groups * Integer.BYTES, true, line);
    } else if (isFinished || groups <= FEW) {
      result = backend.transfers.results.tryBorrowAnother();
    }
    if (result == null || isFinished) {
      partials = backend.pool.take((long) groups * reducer.type().bytes(), false, line);
    }
  }

  /** Returns where the groups write, for the launch that is being bound. */
  Handle bindPartials() {
    return partials == null
        ? Objects.requireNonNull(result).buffer
        : backend.bindings.add(partials, true);
  }

  Block filled() {
    return Objects.requireNonNull(filled);
  }

  /** Follows the piece, and has the device fold its shares if they are many. Needs the lock. */
  void finish(@Nullable Entry finish, Grids grids, String work) {
    if (isFinished && finish != null) {
      backend.bindings.clear();
      Handle shares = bindPartials();
      finish.setBuffer(0, shares);
      finish.setScalar(1, Integer.BYTES, groups);
      finish.setBuffer(2, result == null ? shares : result.buffer);
      backend.bindings.launch(line, finish, grids.finishing(finish), work, null);
      groups = 1;
    }
    if (result != null) {
      result.useUntil(line, line.issued());
    }
  }

  /** Waits for the piece, and adds its shares to the reducer. */
  void collect() {
    if (result != null && reducer instanceof Fold fold) {
      result.await(Deadline.NONE);
      for (int i = 0; i < groups; i++) {
        fold.add(fold.type().bitsAt(result.memory, i));
      }
    } else {
      download(Objects.requireNonNull(partials));
    }
  }

  @Override
  public void close() {
    if (result != null) {
      result.close();
    }
    try {
      if (partials != null) {
        backend.pool.giveBack(partials);
      }
    } finally {
      if (filled != null) {
        backend.pool.giveBack(filled);
      }
    }
  }

  private void download(Block shares) {
    int[] flags = new int[groups];
    if (filled == null) {
      Arrays.fill(flags, 1);
    } else {
      backend.transfers.read(ElementType.INT, flags, 0, filled, 0, groups, line);
    }
    ValueType type = reducer.type();
    Object values = type instanceof ReferenceType ? skipping(flags) : type.newArray(groups);
    backend.transfers.read(type, values, 0, shares, 0, groups, line);
    for (int i = 0; i < groups; i++) {
      if (flags[i] != 0) {
        reducer.addBoxed(Array.get(values, i));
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
