package dev.kilncl.benchmarks;

import java.util.function.BooleanSupplier;

/**
 * One team's way to run a workload.
 *
 * @param reset restores the inputs and spoils the outputs, so that an earlier run proves nothing
 * @param run what is timed: it returns when the work is finished
 * @param isCorrect whether one run after a reset gave the right result
 * @param share the fraction of the work that a run does, below 1 where all of it takes too long
 * @param note what a reader of the figures should know, or the empty string
 */
record Contender(
    Team team, Runnable reset, Runnable run, BooleanSupplier isCorrect, double share, String note) {

  Contender(Team team, Runnable reset, Runnable run, BooleanSupplier isCorrect) {
    this(team, reset, run, isCorrect, 1, "");
  }

  Contender withShare(double fraction) {
    return new Contender(team, reset, run, isCorrect, fraction, note);
  }

  Contender withNote(String text) {
    return new Contender(team, reset, run, isCorrect, share, text);
  }

  boolean passesCheck() {
    reset.run();
    run.run();
    return isCorrect.getAsBoolean();
  }
}
