package dev.kilncl.kernel;

import dev.kilncl.kernel.internal.Lane;
import java.util.List;
import java.util.Map;

/**
 * Work-items that act together: the group of a {@link WorkItem}, or its {@link SubGroup}.
 *
 * <p>All methods but {@link #itemIndex} and {@link #itemCount} are <em>collective</em>: every
 * work-item of the team makes the same calls in the same order. A launch in which only some do
 * throws {@link IllegalStateException}. Only {@link #barrier} orders memory.
 *
 * <p>A {@link Reduction} here is a constant other than {@code NONE}, and the bitwise ones take
 * integers. Floating values are folded in one fixed order, so every device gives the same bits.
 */
public abstract sealed class Team permits WorkItem, SubGroup {
  final Lane lane;

  Team(Lane lane) {
    this.lane = lane;
  }

  /** Returns this work-item's number in the team, from 0. Dimension 0 varies fastest. */
  public abstract int itemIndex();

  /** Returns how many work-items the team has. */
  public abstract int itemCount();

  /** Waits for the team. Each then sees what the others wrote to local and global arrays. */
  public final void barrier() {
    gather(true);
  }

  /** Returns for how many work-items the condition holds. */
  public final int count(boolean condition) {
    return reduce(Reduction.SUM, condition ? 1 : 0);
  }

  /** Returns whether the condition holds for some work-item. */
  public final boolean any(boolean condition) {
    return count(condition) != 0;
  }

  /** Returns whether the condition holds for every work-item. */
  public final boolean all(boolean condition) {
    return !any(!condition);
  }

  /** Returns the fold of all work-items' values. */
  public final int reduce(Reduction operation, int value) {
    return Folds.reduce(operation, gather(value)).intValue();
  }

  /** As {@link #reduce(Reduction, int)}. */
  public final long reduce(Reduction operation, long value) {
    return Folds.reduce(operation, gather(value)).longValue();
  }

  /** As {@link #reduce(Reduction, int)}. */
  public final float reduce(Reduction operation, float value) {
    return Folds.reduce(operation, gather(value)).floatValue();
  }

  /** As {@link #reduce(Reduction, int)}. */
  public final double reduce(Reduction operation, double value) {
    return Folds.reduce(operation, gather(value)).doubleValue();
  }

  /** Returns the fold of the values up to and including this work-item's. */
  public final int inclusiveScan(Reduction operation, int value) {
    return Folds.scan(operation, gather(value), itemIndex(), true).intValue();
  }

  /** As {@link #inclusiveScan(Reduction, int)}. */
  public final long inclusiveScan(Reduction operation, long value) {
    return Folds.scan(operation, gather(value), itemIndex(), true).longValue();
  }

  /** As {@link #inclusiveScan(Reduction, int)}. */
  public final float inclusiveScan(Reduction operation, float value) {
    return Folds.scan(operation, gather(value), itemIndex(), true).floatValue();
  }

  /** As {@link #inclusiveScan(Reduction, int)}. */
  public final double inclusiveScan(Reduction operation, double value) {
    return Folds.scan(operation, gather(value), itemIndex(), true).doubleValue();
  }

  /** Returns the fold of the values before this work-item's; for the first, the identity. */
  public final int exclusiveScan(Reduction operation, int value) {
    return Folds.scan(operation, gather(value), itemIndex(), false).intValue();
  }

  /** As {@link #exclusiveScan(Reduction, int)}. */
  public final long exclusiveScan(Reduction operation, long value) {
    return Folds.scan(operation, gather(value), itemIndex(), false).longValue();
  }

  /** As {@link #exclusiveScan(Reduction, int)}. */
  public final float exclusiveScan(Reduction operation, float value) {
    return Folds.scan(operation, gather(value), itemIndex(), false).floatValue();
  }

  /** As {@link #exclusiveScan(Reduction, int)}. */
  public final double exclusiveScan(Reduction operation, double value) {
    return Folds.scan(operation, gather(value), itemIndex(), false).doubleValue();
  }

  /**
   * Returns the value of the work-item whose {@link #itemIndex} is {@code source}. Each may name
   * another. The source is taken as unsigned, modulo {@link #itemCount}.
   */
  public final int shuffle(int value, int source) {
    return pick(gather(value), source).intValue();
  }

  /** As {@link #shuffle(int, int)}. */
  public final long shuffle(long value, int source) {
    return pick(gather(value), source).longValue();
  }

  /** As {@link #shuffle(int, int)}. */
  public final float shuffle(float value, int source) {
    return pick(gather(value), source).floatValue();
  }

  /** As {@link #shuffle(int, int)}. */
  public final double shuffle(double value, int source) {
    return pick(gather(value), source).doubleValue();
  }

  /**
   * As {@link #shuffle(int, int)}, but all get one value: only the first work-item's {@code source}
   * counts.
   */
  public final int broadcast(int value, int source) {
    return spread(value, source).intValue();
  }

  /** As {@link #broadcast(int, int)}. */
  public final long broadcast(long value, int source) {
    return spread(value, source).longValue();
  }

  /** As {@link #broadcast(int, int)}. */
  public final float broadcast(float value, int source) {
    return spread(value, source).floatValue();
  }

  /** As {@link #broadcast(int, int)}. */
  public final double broadcast(double value, int source) {
    return spread(value, source).doubleValue();
  }

  /** Returns what each work-item of the team gives. All give values of one class. */
  @SuppressWarnings("unchecked")
  final <T> List<T> gather(T value) {
    return (List<T>) lane.exchange(value, this instanceof SubGroup);
  }

  private Number spread(Number value, int source) {
    List<Map.Entry<Number, Integer>> offers = gather(Map.entry(value, source));
    return pick(offers, offers.get(0).getValue()).getKey();
  }

  private static <T> T pick(List<T> values, int source) {
    return values.get(Integer.remainderUnsigned(source, values.size()));
  }
}
