package dev.kilncl.benchmarks.harness;

import java.util.function.BooleanSupplier;

/**
 * One team's way to run a workload.
 *
 * @param reset restores the inputs and spoils the outputs, so that an earlier run proves nothing
 * @param isCorrect whether one run after a reset gave the right result
 * @param share how much of the work a run does: below 1 where all of it takes too long, and above 1
 *     for several rounds
 * @param note what a reader of the figures should know, or the empty string
 */
public record Contender(
    Team team, Runnable reset, Timed timed, BooleanSupplier isCorrect, double share, String note) {
  /** For work that returns when it is finished. */
  public Contender(Team team, Runnable reset, Runnable run, BooleanSupplier isCorrect) {
    this(team, reset, Race.timing(run), isCorrect, 1, "");
  }

  public Contender withShare(double fraction) {
    return new Contender(team, reset, timed, isCorrect, fraction, note);
  }

  public Contender withNote(String text) {
    return new Contender(team, reset, timed, isCorrect, share, text);
  }

  boolean passesCheck() {
    reset.run();
    timed.run();
    return isCorrect.getAsBoolean();
  }
}
