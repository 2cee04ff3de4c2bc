package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.opencl.program.EntryPoint;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** How the launches of one shape run. Any number of threads may share it. */
public final class LaunchPlan {
  public final Schedule schedule;
  public final Version version;
  public final EntryPoint entry;

  /** The values of the kernel's terms, not to be changed. */
  public final long[] terms;

  public final boolean canFault;

  /** How often each piece is launched. */
  public final int phases;

  /** Whether it needs {@link #scratchBytes}. */
  public final boolean takesScratch;

  /** Whether it should take the device no longer than it takes the host. */
  public final boolean isBrief;

  /** Whether later launches of its shape run so too. */
  public final boolean isFinal;

  private final Tuner.Choice choice;
  private final Grids grids;
  private final long[] extents;

  /** The grid, if one piece is the whole launch. */
  private volatile @Nullable Geometry whole;

  LaunchPlan(Tuner.Choice choice, long[] terms, long[] extents, boolean isBrief) {
    this.isBrief = isBrief;
    this.choice = choice;
    this.terms = terms;
    this.extents = extents;
    schedule = choice.schedule();
    version = schedule.version();
    entry = choice.build().entry();
    grids = choice.build().grids();
    canFault = version.canFault();
    phases = schedule.phases();
    takesScratch = schedule.sizes().parts() > 1 || version.spillBytes(terms) > 0;
    isFinal = choice.isFinal();
  }

  /** Returns the plan for so many of the indices of a kernel that has one. */
  public LaunchPlan part(int count) {
    return new LaunchPlan(choice, terms, new long[] {count}, isBrief);
  }

  /** Returns the first piece, which the caller moves on to the others. */
  public Geometry firstPiece() {
    Geometry first = whole;
    if (first == null) {
      long spill = version.spillBytes(terms);
      first =
          spill > 0
              ? grids.spilling(extents, schedule, spill)
              : grids.start(entry, extents, schedule);
      whole = first.isWhole() ? first : null;
    }
    return first;
  }

  /** Takes a piece whose groups the driver has refused, and returns whether there are smaller. */
  public boolean shrinkGroups(Geometry refused) {
    if (!refused.isFirst() || !grids.isTall(refused)) {
      return false;
    }
    entry.noteRefusal();
    whole = null;
    return true;
  }

  /**
   * Returns the memory for local arrays that spill, or for what groups that share an index find.
   */
  public long scratchBytes(Geometry piece) {
    if (schedule.sizes().parts() == 1) {
      return version.spillBytes(terms) * piece.mostItems();
    }
    // No later piece has more groups than the whole launch.
    long teams = (long) firstPiece().groups() * Schedule.GROUP / schedule.sizes().width();
    return teams * Math.max(1, Objects.requireNonNull(version.limits()).results()) * Long.BYTES;
  }

  /** Returns the entry that folds a reduction's partial results, if there is one. */
  public @Nullable EntryPoint finish() {
    return choice.build().finish();
  }

  public Geometry finishing(EntryPoint finish) {
    return grids.finishing(finish);
  }

  /** Returns what the tuner wants to be told the time of a piece, if anything. */
  public @Nullable LongConsumer timer(Geometry piece, int phase) {
    Tuner.Timer timer = choice.timer();
    if (timer == null) {
      return null;
    }
    long indices = phase + 1 == phases ? piece.indices() : 0;
    return nanos -> timer.add(indices, nanos);
  }
}
