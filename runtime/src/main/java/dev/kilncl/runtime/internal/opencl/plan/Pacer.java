package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sizes the pieces of one kernel's launches on a GPU with a watchdog, from the time that earlier
 * pieces took. It never waits for one: without a measurement the pieces are small.
 */
public final class Pacer {
  /** Windows allows 2 s. The rest is room for indices that cost more than those before them. */
  private static final double TARGET_NANOS = 50e6;

  /** Fewer work-items run all at once, so a smaller piece would take as long. */
  private static final long LEAST_PER_UNIT = 1024;

  /** A piece has at most so many times the indices that have been measured. */
  private static final int GROWTH = 16;

  /** An event costs as much as a short kernel, so only some of those are timed. */
  private static final double SHORT_NANOS = 1e6;

  private static final int SHORT_LAUNCHES_PER_SAMPLE = 16;

  /** What the pieces of one launch have taken so far. */
  private static final class Measurement {
    final long[] sizes;
    volatile long indices;
    volatile double worstNanosPerIndex;

    Measurement(long[] sizes) {
      this.sizes = sizes;
    }

    /** Takes any larger integer, extent or length to make each index dearer in proportion. */
    double nanosPerIndex(long[] otherSizes) {
      double nanos = worstNanosPerIndex;
      for (int i = 0; i < sizes.length; i++) {
        nanos *= Math.max(1, (double) otherSizes[i] / sizes[i]);
      }
      return nanos;
    }
  }

  /** One launch. */
  public final class Pace {
    private final Measurement own;
    private final long least;
    private long last;

    private Pace(long[] sizes, long least) {
      this.least = least;
      own = new Measurement(sizes);
    }

    /** Returns the most indices that the next piece may have. */
    public long nextPiece() {
      double most;
      if (keepsOrder) {
        // The bits of the result depend on the cuts, so time has a say only where it must.
        most =
            Math.min(
                (double) GROWTH * Math.max(last, least), 8 * targetNanos / own.worstNanosPerIndex);
      } else {
        Measurement earlier = latest;
        double measured = (double) own.indices + (earlier == null ? 0 : earlier.indices);
        most = Math.min(GROWTH * measured, targetNanos / nanosPerIndex());
      }
      last = Math.max(least, (long) most);
      return last;
    }

    /** Returns what is to be told the nanoseconds of a piece, or null if it is not to be timed. */
    public @Nullable LongConsumer timer(long indices, boolean isWholeLaunch) {
      if (isWholeLaunch
          && indices * nanosPerIndex() < SHORT_NANOS
          && ++shortLaunches % SHORT_LAUNCHES_PER_SAMPLE != 0) {
        return null;
      }
      return nanos -> {
        synchronized (Pacer.this) {
          // A last, small piece leaves most of the device idle.
          double each = (double) nanos / Math.max(indices, least);
          own.worstNanosPerIndex = Math.max(own.worstNanosPerIndex, each);
          own.indices += indices;
          latest = own;
        }
      };
    }

    private double nanosPerIndex() {
      Measurement earlier = latest;
      return Math.max(
          own.worstNanosPerIndex, earlier == null ? 0 : earlier.nanosPerIndex(own.sizes));
    }
  }

  private final long leastItems;
  private final double targetNanos;
  private final List<Parameter> parameters;
  private final boolean keepsOrder;
  private volatile @Nullable Measurement latest;

  /** Guarded by the lock of the queues. */
  private int shortLaunches;

  private Pacer(long leastItems, double targetNanos, KernelSpec kernel) {
    this.leastItems = leastItems;
    this.targetNanos = targetNanos;
    parameters = kernel.parameters();
    KernelSpec.Reduce reduce = kernel.reduce();
    keepsOrder =
        reduce != null
            && (reduce.operation() == null
                || (isFloating(reduce.type())
                    && (reduce.operation() == Reduction.SUM
                        || reduce.operation() == Reduction.PRODUCT)));
  }

  /** Returns null where there is no watchdog. Kiln's own tests ask for small pieces everywhere. */
  static @Nullable Pacer of(Queues queues, KernelSpec kernel) {
    Long fixed = Long.getLong("kiln.test.pacedIndices");
    if (fixed != null) {
      return new Pacer(fixed, 0, kernel);
    }
    return queues.traits.hasWatchdog()
        ? new Pacer(
            queues.resources.driver.info().computeUnits() * LEAST_PER_UNIT, TARGET_NANOS, kernel)
        : null;
  }

  /** Returns null for a launch that is too small to cut. */
  @Nullable Pace start(Call call, Schedule schedule) {
    long least = Math.max(1, (long) (leastItems * schedule.indicesPerItem()));
    if (call.size() <= least) {
      return null;
    }
    long[] sizes = new long[parameters.size()];
    for (int p = 0; p < sizes.length; p++) {
      Parameter parameter = parameters.get(p);
      sizes[p] =
          switch (parameter.kind()) {
            case GRID -> call.size();
            case INDEX, ARRAY -> Math.max(1, call.value(p));
            case VALUE -> 1;
            case SCALAR -> isFloating(parameter.type()) ? 1 : Math.max(1, call.value(p));
          };
    }
    return new Pace(sizes, least);
  }

  private static boolean isFloating(ValueType type) {
    return type instanceof ElementType element && element.isFloating();
  }
}
