package dev.kilncl.runtime.internal.opencl.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Times some schedules on the launches of one shape, until it knows the fastest. Launches never
 * wait for it: while a build or a time is outstanding they take the best so far.
 */
final class Trial {
  /** A program that launches a kernel only so often should not pay for further builds. */
  private static final int UNTIMED_LAUNCHES = 2;

  /** The first may include a driver's late compilation, and cold caches. */
  private static final int LEAST_SAMPLES = 2;

  private static final int MOST_SAMPLES = 4;

  /** A schedule that is slower than the best by more needs no further samples. */
  private static final double CLOSE = 1.3;

  /** A schedule must beat an earlier one by more than times usually scatter. */
  private static final double MARGIN = 1.03;

  /** A time gets lost where a launch fails, and is then asked for again. */
  private static final int PATIENCE = 1000;

  /** One schedule, and its times so far. */
  static final class Candidate {
    final Schedule schedule;
    private int asked;
    private int samples;
    private double best = Double.POSITIVE_INFINITY;

    private Candidate(Schedule schedule) {
      this.schedule = schedule;
    }
  }

  private final List<Candidate> candidates = new ArrayList<>();
  private final Predicate<Schedule> isReady;
  private final Consumer<Schedule> remember;
  private int launches;
  private int waited;
  private volatile @Nullable Schedule winner;

  /**
   * Takes what starts a schedule's build and tells if it has ended, and what is told the winner.
   */
  Trial(List<Schedule> schedules, Predicate<Schedule> isReady, Consumer<Schedule> remember) {
    schedules.forEach(schedule -> candidates.add(new Candidate(schedule)));
    this.isReady = isReady;
    this.remember = remember;
    winner = schedules.size() == 1 ? schedules.get(0) : null;
  }

  @Nullable Schedule winner() {
    return winner;
  }

  /**
   * Returns the schedule that the next launch is to be timed in, or null if it takes {@link #best}.
   */
  synchronized @Nullable Candidate next() {
    if (winner != null || ++launches <= UNTIMED_LAUNCHES) {
      return null;
    }
    // One build at a time, and none while a CPU is being timed.
    for (Candidate candidate : candidates) {
      if (candidate.asked == 0 && !isReady.test(candidate.schedule)) {
        return null;
      }
    }
    double least = leader().best;
    Candidate next = null;
    boolean isPending = false;
    for (Candidate candidate : candidates) {
      candidate.asked = waited > PATIENCE ? candidate.samples : candidate.asked;
      isPending |= candidate.asked > candidate.samples;
      int wanted =
          candidate.samples >= LEAST_SAMPLES && candidate.best < CLOSE * least
              ? MOST_SAMPLES
              : LEAST_SAMPLES;
      if (candidate.asked < wanted && (next == null || candidate.asked < next.asked)) {
        next = candidate;
      }
    }
    waited = next == null ? waited + 1 : 0;
    if (next != null) {
      next.asked++;
    } else if (!isPending) {
      winner = best();
      remember.accept(best());
    }
    return next;
  }

  synchronized Schedule best() {
    return leader().schedule;
  }

  private Candidate leader() {
    Candidate leader = candidates.get(0);
    for (Candidate candidate : candidates) {
      leader = leader.samples > 0 && candidate.best * MARGIN < leader.best ? candidate : leader;
    }
    return leader;
  }

  /** Takes a time for each round of a loop, since launches of one shape differ a little. */
  synchronized void record(Candidate candidate, double nanos) {
    candidate.samples++;
    candidate.best = Math.min(candidate.best, nanos);
  }
}
