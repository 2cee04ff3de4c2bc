package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Prefetch;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.Structure;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.profile.Profile;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one call of a program. Host code tells it, whenever it makes an array in a loop,
 * all that it can still reach. The rest serves again, so that a loop needs no more than one round
 * does.
 */
public final class Heap {
  /** A collection is put off until there is one new array for so many steps of the last. */
  private static final int STEPS_PER_ARRAY = 32;

  /** A loop may need arrays of several sizes in turn, so a few that do not fit are kept. */
  private static final int MOST_SPARE = 64;

  private static final long MOST_SPARE_BYTES = 64 << 20;

  final Backend backend;
  final WorkQueue queue;

  /** Ends a message. */
  final String where;

  private final Outcomes outcomes;
  private final List<Memory> permanent = new ArrayList<>();
  private List<Memory> temporary = new ArrayList<>();

  private final Map<Class<?>, ArrayView> empties = new HashMap<>();

  /** What the last collection has freed. */
  private final List<Span> spare = new ArrayList<>();

  /** The folds whose last result the host has read. */
  private final BitSet readFolds = new BitSet();

  private long collections;
  private long steps;
  private int made;

  public Heap(Backend backend, WorkQueue queue, Outcomes outcomes, String where) {
    this.queue = queue;
    this.backend = backend;
    this.outcomes = outcomes;
    this.where = where;
  }

  /** Returns a new array of zeros or nulls, with a length for each axis. */
  public ArrayView allocate(ValueType type, int... lengths) {
    long count = 1;
    for (int length : lengths) {
      if (length < 0) {
        throw new NegativeArraySizeException(Integer.toString(length));
      }
      count = Math.min(count * length, Integer.MAX_VALUE + 1L);
    }
    if (count > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "A new array of the lengths "
              + Arrays.toString(lengths)
              + " has more than 2^31 - 1 elements"
              + where);
    }
    return new ArrayView(temporary(type, (int) count, null), 0, Nesting.rectangular(lengths));
  }

  /** Returns the one array of a class that has no elements. */
  public ArrayView empty(Class<?> type) {
    return empties.computeIfAbsent(
        type,
        unused -> {
          Structure.Column column = Structure.of(type).columns().get(0);
          return new ArrayView(
              keep(new Memory(this, column.type(), 0, null)),
              0,
              Nesting.rectangular(new int[column.axes()]));
        });
  }

  /** Returns a flat array with any elements, for Kiln's own loops to fill. */
  public ArrayView reserveLike(ArrayView other, int length) {
    ArrayView array = allocateLike(other, length);
    array.memory.noteDeviceStores(0, length, true);
    return array;
  }

  public ArrayView allocateLike(ArrayView other, int length) {
    return allocate(other.memory.type, length);
  }

  /** Returns an array with the elements of a Java array that will not change. */
  public ArrayView wrap(ValueType type, Object elements) {
    return new ArrayView(temporary(type, Array.getLength(elements), elements));
  }

  /** Returns where each array along an axis of a nested one starts. */
  public ArrayView starts(ArrayView nested, int axis) {
    nested.starts = nested.starts == null ? new ArrayView[nested.nesting.axes()] : nested.starts;
    ArrayView table = nested.starts[axis];
    if (table == null || table.memory.isFreed) {
      table = wrap(ElementType.INT, nested.nesting.starts(axis));
      nested.starts[axis] = table;
    }
    return table;
  }

  Memory temporary(ValueType type, int length, @Nullable Object elements) {
    Memory memory = new Memory(this, type, length, elements);
    temporary.add(memory);
    made++;
    return memory;
  }

  /** Keeps some memory until the call ends. */
  Memory keep(Memory memory) {
    permanent.add(memory);
    return memory;
  }

  Span reserve(ValueType type, int length) {
    for (int i = 0; i < spare.size(); i++) {
      if (spare.get(i).length == length && spare.get(i).storage.type == type) {
        return spare.remove(i);
      }
    }
    long bytes = 0;
    for (Span span : spare) {
      bytes += span.length * span.storage.elementBytes;
    }
    if (spare.size() > MOST_SPARE || bytes > MOST_SPARE_BYTES) {
      releaseSpare();
    }
    return backend.reserve(type, length);
  }

  /** Waits for the elements. A fault of the program comes before that of an earlier launch. */
  void download(Span part, Object into, int at, String place) {
    long start = Profile.begin();
    outcomes.awaitWriters(part);
    backend.download(part, part, into, at);
    if (Profile.IS_ON) {
      Profile.endCall(backend.deviceName(), place, start);
    }
  }

  /** Follows the launch that fills a cell. */
  public void noteFold(Memory cell, int fold) {
    if (cell.result != null) {
      cell.result.close();
    }
    cell.result = new FoldResult(this, cell.span(), readFolds, fold);
  }

  /** Does what {@link #download} does, for a cell that is on its way. */
  long await(Prefetch bits, Span cell, String place) {
    long start = Profile.begin();
    backend.enter();
    try {
      long value = bits.await();
      outcomes.check();
      backend.ledger().throwIfMarked(List.of(cell), null);
      return value;
    } finally {
      backend.exit();
      Profile.endCall(backend.deviceName(), place, start);
    }
  }

  /** Frees the temporary arrays that neither the roots nor a loop that is held back can reach. */
  public void collect(@Nullable Object[] roots) {
    if ((long) made * STEPS_PER_ARRAY < steps) {
      return;
    }
    made = 0;
    steps = temporary.size();
    collections++;
    mark(roots);
    List<Memory> kept = new ArrayList<>();
    for (Memory memory : temporary) {
      if (memory.reached == collections || memory.isAwaited) {
        kept.add(memory);
      } else {
        Span span = memory.detach();
        if (span != null) {
          spare.add(span);
        }
      }
    }
    temporary = kept;
  }

  private void mark(@Nullable Object value) {
    if (value instanceof ArrayView view) {
      view.memory.reached = collections;
      mark(view.starts);
    } else if (value instanceof Composite whole) {
      mark(whole.columns == null ? whole.parts : whole.columns);
    } else if (value instanceof Object[] table) {
      steps += table.length;
      for (Object each : table) {
        mark(each);
      }
    }
  }

  /** Stores into the Java arrays what the program has changed. */
  public void commit(String place) {
    for (Memory memory : permanent) {
      if (memory.source != null) {
        memory.source.fetch(memory, place);
      } else {
        memory.update();
        memory.requireNoNull(0, memory.length);
      }
    }
    for (Memory memory : permanent) {
      if (memory.source != null) {
        memory.source.commit(memory, place);
      }
    }
  }

  /** Hands an argument's Java array to host code, which may read and write it. */
  void lend(Memory memory, String place) {
    JavaSource source = Objects.requireNonNull(memory.source);
    source.fetch(memory, place);
    source.commit(memory, place);
    source.forgetStores();
    memory.reload();
  }

  /** Has the arrays that host code gave to the program read anew, since it may change them. */
  public void refresh() {
    for (Memory memory : temporary) {
      if (memory.source != null) {
        memory.reload();
      }
    }
  }

  public void release() {
    for (List<Memory> all : List.of(temporary, permanent)) {
      for (Memory memory : all) {
        Span span = memory.detach();
        if (span != null) {
          spare.add(span);
        }
      }
    }
    releaseSpare();
  }

  private void releaseSpare() {
    while (!spare.isEmpty()) {
      spare.remove(spare.size() - 1).storage.release();
    }
  }
}
