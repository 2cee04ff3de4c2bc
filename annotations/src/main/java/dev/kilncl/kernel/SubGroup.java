package dev.kilncl.kernel;

import dev.kilncl.kernel.internal.Lane;

/**
 * {@link #SIZE} work-items of a group that follow each other by {@link Team#itemIndex}. The last
 * sub-group has fewer if the group's size is no multiple of that. It is the same on every device,
 * and on a GPU its operations are much faster than the group's.
 */
public final class SubGroup extends Team {
  /** How many work-items a whole sub-group has. */
  public static final int SIZE = 32;

  SubGroup(Lane lane) {
    super(lane);
  }

  /** Returns this sub-group's number in its group, from 0. */
  public int id() {
    return lane.index() / SIZE;
  }

  @Override
  public int itemIndex() {
    return lane.index() % SIZE;
  }

  @Override
  public int itemCount() {
    return Math.min(SIZE, lane.itemCount() - id() * SIZE);
  }

  /** Returns a bit for each work-item, by its index, that says whether its condition holds. */
  public int ballot(boolean condition) {
    return reduce(Reduction.OR, condition ? 1 << itemIndex() : 0);
  }
}
